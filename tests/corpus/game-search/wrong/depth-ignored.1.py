# tasks: alphabeta_cutoff
def alphabeta_cutoff(game, state, depth, a=float("-inf"), b=float("inf"), sgn=1):
    if game.is_terminal(state):
        return sgn * game.utility(state), None
    if depth == 0:
        return sgn * game.evaluate(state), None
    choice = None
    for m in game.actions(state):
        v = -alphabeta_cutoff(game, game.result(state, m), depth, -b, -a, -sgn)[0]
        if v >= b:
            return b, m
        if v > a:
            a, choice = v, m
    return a, choice
