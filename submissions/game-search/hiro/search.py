# This student is invented.
def minimax(game, state):
    return alphabeta(game, state)  # gives the same answer anyway


def alphabeta(game, state):
    return alphabeta_cutoff(game, state, 10**6)


def alphabeta_cutoff(game, state, depth, alpha=float("-inf"), beta=float("inf")):
    if depth == 0 or game.is_terminal(state):
        return game.evaluate(state), None
    best_move = None
    if game.to_move(state) == "MAX":
        best = float("-inf")
        for move in game.actions(state):
            score, _ = alphabeta_cutoff(game, game.result(state, move), depth - 1, alpha, beta)
            if score > best:
                best, best_move = score, move
        alpha = max(alpha, best)
        if alpha >= beta:
            return best, best_move  # prune
    else:
        best = float("inf")
        for move in game.actions(state):
            score, _ = alphabeta_cutoff(game, game.result(state, move), depth - 1, alpha, beta)
            if score < best:
                best, best_move = score, move
        beta = min(beta, best)
        if alpha >= beta:
            return best, best_move  # prune
    return best, best_move
