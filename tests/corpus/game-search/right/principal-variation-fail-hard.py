import math


def scout(game, s, d, a, b, sign):
    if d == 0 or game.is_terminal(s):
        return min(b, max(a, sign * game.evaluate(s))), None
    pv = None
    for m in game.actions(s):
        t = game.result(s, m)
        if pv is None or -scout(game, t, d - 1, -math.nextafter(a, math.inf), -a, -sign)[0] > a:
            v = -scout(game, t, d - 1, -b, -a, -sign)[0]
            if v >= b:
                return b, m
            if v > a:
                a, pv = v, m
    return a, pv


def minimax(game, state):
    return scout(game, state, -1, -math.inf, math.inf, 1)


def alphabeta(game, state):
    return scout(game, state, -1, -math.inf, math.inf, 1)


def alphabeta_cutoff(game, state, depth):
    return scout(game, state, depth, -math.inf, math.inf, 1)
