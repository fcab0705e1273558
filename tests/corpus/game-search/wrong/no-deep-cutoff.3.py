# tasks: alphabeta alphabeta_cutoff
def bb(game, s, d, bound, c):
    if d == 0 or game.is_terminal(s):
        return c * game.evaluate(s), None
    m, arg = float("-inf"), None
    for a in game.actions(s):
        t = -bb(game, game.result(s, a), d - 1, -m, -c)[0]
        if t > m:
            m, arg = t, a
        if m >= bound:
            break
    return m, arg


def alphabeta(game, state):
    return bb(game, state, -1, float("inf"), 1)


def alphabeta_cutoff(game, state, depth):
    return bb(game, state, depth, float("inf"), 1)
