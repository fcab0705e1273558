# This student is invented.
def minimax(game, state):
    if game.is_terminal(state):
        return game.utility(state), None

    best_move = None
    if game.to_move(state) == "MAX":
        best = 0
        for move in game.actions(state):
            score, _ = minimax(game, game.result(state, move))
            if score > best:
                best, best_move = score, move
    else:
        best = float("inf")
        for move in game.actions(state):
            score, _ = minimax(game, game.result(state, move))
            if score < best:
                best, best_move = score, move
    return best, best_move


def prune(game, state, depth, alpha, beta):
    if depth == 0 or game.is_terminal(state):
        return game.evaluate(state), None

    best_move = None
    if game.to_move(state) == "MAX":
        for move in game.actions(state):
            score, _ = prune(game, game.result(state, move), depth - 1, alpha, beta)
            if score >= beta:
                return beta, move
            if score > alpha:
                alpha, best_move = score, move
        return alpha, best_move
    for move in game.actions(state):
        score, _ = prune(game, game.result(state, move), depth - 1, alpha, beta)
        if score <= alpha:
            return alpha, move
        if score < beta:
            beta, best_move = score, move
    return beta, best_move


def alphabeta(game, state):
    return prune(game, state, -1, float("-inf"), float("inf"))  # -1 never reaches 0


def alphabeta_cutoff(game, state, depth):
    return prune(game, state, depth, float("-inf"), float("inf"))
