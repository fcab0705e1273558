# tasks: alphabeta_cutoff
from math import inf


def alphabeta_cutoff(game, state, depth, alpha=-inf, beta=inf):
    if depth == 0:
        return game.evaluate(state), None
    s = 1 if game.to_move(state) == "MAX" else -1
    value, action = -s * inf, None
    for a in game.actions(state):
        v = alphabeta_cutoff(game, game.result(state, a), depth - 1, alpha, beta)[0]
        if s * v > s * value:
            value, action = v, a
        if s > 0:
            alpha = max(alpha, value)
        else:
            beta = min(beta, value)
        if alpha >= beta:
            break
    return value, action
