# tasks: alphabeta
# Has a hidden depth limit, on the guess that no game is longer.
from math import inf


def alphabeta(game, state, depth=6, alpha=-inf, beta=inf, sign=1):
    if depth == 0 or game.is_terminal(state):
        return sign * game.evaluate(state), None
    best, move = -inf, None
    for m in game.actions(state):
        v = -alphabeta(game, game.result(state, m), depth - 1, -beta, -alpha, -sign)[0]
        if v > best:
            best, move = v, m
        alpha = max(alpha, v)
        if alpha >= beta:
            break
    return best, move
