# tasks: alphabeta alphabeta_cutoff
from math import inf


def value(game, s, d, a, b, c):
    if d == 0 or game.is_terminal(s):
        return c * game.evaluate(s)
    v = -inf
    for m in game.actions(s):
        v = max(v, -value(game, game.result(s, m), d - 1, -b, -a, -c))
        a = max(a, v)
        if a >= b:
            break
    return v


def alphabeta_cutoff(game, state, depth):
    by_score = {}
    alpha = -inf
    for m in game.actions(state):
        v = -value(game, game.result(state, m), depth - 1, -inf, -alpha, -1)
        by_score[v] = m
        alpha = max(alpha, v)
    return alpha, by_score[alpha]


def alphabeta(game, state):
    return alphabeta_cutoff(game, state, inf)
