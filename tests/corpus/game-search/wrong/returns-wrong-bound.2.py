# tasks: alphabeta_cutoff
from math import inf


def nega(game, s, d, alpha, beta, side):
    if d == 0 or game.is_terminal(s):
        return side * game.evaluate(s), None
    best, move = -inf, None
    for m in game.actions(s):
        v = -nega(game, game.result(s, m), d - 1, -beta, -alpha, -side)[0]
        if v > beta:
            return alpha, move  # cutoff
        if v > best:
            best, move = v, m
        alpha = max(alpha, v)
    return best, move


def alphabeta_cutoff(game, state, depth):
    return nega(game, state, depth, -inf, inf, 1)
