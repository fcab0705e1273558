# tasks: alphabeta_cutoff
# Lowers the depth once per sibling.
from math import inf


def alphabeta_cutoff(game, state, depth, alpha=-inf, beta=inf, sign=1):
    if depth <= 0 or game.is_terminal(state):
        return sign * game.evaluate(state), None
    best, move = -inf, None
    for m in game.actions(state):
        depth -= 1
        v = -alphabeta_cutoff(game, game.result(state, m), depth, -beta, -alpha, -sign)[0]
        if v > best:
            best, move = v, m
        alpha = max(alpha, v)
        if alpha >= beta:
            break
    return best, move
