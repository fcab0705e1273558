# tasks: minimax alphabeta alphabeta_cutoff
INFINITY = 999999


def nm(game, s, d, a, b, c):
    if d == 0 or game.is_terminal(s):
        return c * game.evaluate(s), None
    best, bm = -INFINITY, None
    for m in game.actions(s):
        v = -nm(game, game.result(s, m), d - 1, -b, -a, -c)[0]
        if v > best:
            best, bm = v, m
        a = max(a, v)
        if a >= b:
            break
    return best, bm


def alphabeta_cutoff(game, state, depth):
    return nm(game, state, depth, -INFINITY, INFINITY, 1)


def alphabeta(game, state):
    return alphabeta_cutoff(game, state, INFINITY)


def minimax(game, state):
    return alphabeta(game, state)
