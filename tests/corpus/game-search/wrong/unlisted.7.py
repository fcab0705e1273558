# tasks: alphabeta_cutoff
# Counts every unfinished game at the limit as a draw.
from math import inf


def alphabeta_cutoff(game, state, depth, alpha=-inf, beta=inf, sign=1):
    if game.is_terminal(state):
        return sign * game.utility(state), None
    if depth == 0:
        return 0, None
    move = None
    for m in game.actions(state):
        v = -alphabeta_cutoff(game, game.result(state, m), depth - 1, -beta, -alpha, -sign)[0]
        if v > alpha:
            alpha, move = v, m
        if alpha >= beta:
            break
    return alpha, move
