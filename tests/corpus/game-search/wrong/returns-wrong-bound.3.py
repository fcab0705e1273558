# tasks: alphabeta alphabeta_cutoff
from math import inf


def ab(game, s, d, alpha, beta):
    if d == 0 or game.is_terminal(s):
        return game.evaluate(s), None
    mx = game.to_move(s) == "MAX"
    v, mv = (-inf if mx else inf), None
    for m in game.actions(s):
        w = ab(game, game.result(s, m), d - 1, alpha, beta)[0]
        if (w > v) if mx else (w < v):
            v, mv = w, m
        if mx and v >= beta:
            return alpha, mv
        if not mx and v <= alpha:
            return beta, mv
        alpha, beta = (max(alpha, v), beta) if mx else (alpha, min(beta, v))
    return v, mv


def alphabeta(game, state):
    return ab(game, state, inf, -inf, inf)


def alphabeta_cutoff(game, state, depth):
    return ab(game, state, depth, -inf, inf)
