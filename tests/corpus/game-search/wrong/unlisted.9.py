# tasks: alphabeta
# Tests for the cut before narrowing the window, so it cuts one child late.
from math import inf


def alphabeta(game, state, alpha=-inf, beta=inf, sign=1):
    if game.is_terminal(state):
        return sign * game.utility(state), None
    best, move = -inf, None
    for m in game.actions(state):
        v = -alphabeta(game, game.result(state, m), -beta, -alpha, -sign)[0]
        if v > best:
            best, move = v, m
        if alpha >= beta:
            break
        alpha = max(alpha, v)
    return best, move
