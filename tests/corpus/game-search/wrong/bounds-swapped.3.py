# tasks: alphabeta
import math


def alphabeta(game, state):
    return high(game, state, -math.inf, math.inf)


def high(game, s, alpha, beta):
    if game.is_terminal(s):
        return game.utility(s), None
    out = -math.inf, None
    for m in game.actions(s):
        v = low(game, game.result(s, m), alpha, beta)
        if v > out[0]:
            out = v, m
        if out[0] > beta:
            return out
        alpha = max(alpha, v)
    return out


def low(game, s, beta, alpha):
    if game.is_terminal(s):
        return game.utility(s)
    out = math.inf
    for m in game.actions(s):
        out = min(out, high(game, game.result(s, m), alpha, beta)[0])
        if out < alpha:
            return out
        beta = min(beta, out)
    return out
