# tasks: alphabeta
# Narrows the window to the latest child's value, which can widen it again.
from math import inf


def alphabeta(game, state, alpha=-inf, beta=inf, sign=1):
    if game.is_terminal(state):
        return sign * game.utility(state), None
    best, move, floor = -inf, None, alpha
    for m in game.actions(state):
        v = -alphabeta(game, game.result(state, m), -beta, -floor, -sign)[0]
        if v > best:
            best, move = v, m
        floor = max(alpha, v)
        if best >= beta:
            break
    return best, move
