# tasks: alphabeta alphabeta_cutoff
def alphabeta_cutoff(game, state, depth, alpha=float("-inf"), beta=float("inf")):
    if game.is_terminal(state) or depth == 0:
        return game.evaluate(state), None
    top = mv = None
    for m in game.actions(state):
        x = alphabeta_cutoff(game, game.result(state, m), depth - 1, alpha, beta)[0]
        if game.to_move(state) == "MAX":
            if x > (top or float("-inf")):
                top, mv = x, m
            alpha = max(alpha, top)
        else:
            if x < (top or float("inf")):
                top, mv = x, m
            beta = min(beta, top)
        if alpha >= beta:
            break
    return top, mv


def alphabeta(game, state):
    return alphabeta_cutoff(game, state, -1)
