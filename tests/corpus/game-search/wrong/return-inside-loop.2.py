# tasks: alphabeta alphabeta_cutoff
from math import inf


def maxValue(game, s, a, b, d):
    if d == 0 or game.is_terminal(s):
        return game.evaluate(s), None
    v, move = -inf, None
    for m in game.actions(s):
        w = minValue(game, game.result(s, m), a, b, d - 1)
        if w > v:
            v, move = w, m
        if v >= b:
            return v, move
        a = max(a, v)
    return v, move


def minValue(game, s, a, b, d):
    if d == 0 or game.is_terminal(s):
        return game.evaluate(s)
    v = inf
    for m in game.actions(s):
        v = min(v, maxValue(game, game.result(s, m), a, b, d - 1)[0])
        if v <= a:
            return v
        b = min(b, v)
        return v


def alphabeta(game, state):
    return maxValue(game, state, -inf, inf, inf)


def alphabeta_cutoff(game, state, depth):
    return maxValue(game, state, -inf, inf, depth)
