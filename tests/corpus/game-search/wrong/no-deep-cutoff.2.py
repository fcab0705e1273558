# tasks: alphabeta alphabeta_cutoff
from math import inf


def max_node(game, s, beta, d):
    if d == 0 or game.is_terminal(s):
        return game.evaluate(s), None
    alpha, act = -inf, None
    for a in game.actions(s):
        v = min_node(game, game.result(s, a), alpha, d - 1)
        if v > alpha:
            alpha, act = v, a
        if alpha > beta:
            break
    return alpha, act


def min_node(game, s, alpha, d):
    if d == 0 or game.is_terminal(s):
        return game.evaluate(s)
    beta = inf
    for a in game.actions(s):
        beta = min(beta, max_node(game, game.result(s, a), beta, d - 1)[0])
        if beta < alpha:
            break
    return beta


def alphabeta(game, state):
    return max_node(game, state, inf, inf)


def alphabeta_cutoff(game, state, depth):
    return max_node(game, state, inf, depth)
