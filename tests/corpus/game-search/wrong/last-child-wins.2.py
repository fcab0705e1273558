# tasks: alphabeta
def alphabeta(game, state, alpha=float("-inf"), beta=float("inf")):
    if game.is_terminal(state):
        return game.utility(state), None
    for move in game.actions(state):
        # keep the best so far
        best = (alphabeta(game, game.result(state, move), alpha, beta)[0], move)
        if game.to_move(state) == "MAX":
            alpha = max(alpha, best[0])
        else:
            beta = min(beta, best[0])
        if alpha >= beta:
            break
    return best
