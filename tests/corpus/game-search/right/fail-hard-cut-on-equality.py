import math


def ab_max(g, s, alpha, beta, left):
    if left == 0 or g.is_terminal(s):
        return g.evaluate(s), None
    choice = None
    for m in g.actions(s):
        score = ab_min(g, g.result(s, m), alpha, beta, left - 1)
        if score >= beta:
            return beta, m
        if score > alpha:
            alpha, choice = score, m
    return alpha, choice


def ab_min(g, s, alpha, beta, left):
    if left == 0 or g.is_terminal(s):
        return g.evaluate(s)
    for m in g.actions(s):
        score = ab_max(g, g.result(s, m), alpha, beta, left - 1)[0]
        if score <= alpha:
            return alpha
        if score < beta:
            beta = score
    return beta


def alphabeta_cutoff(game, state, depth):
    return ab_max(game, state, -math.inf, math.inf, depth)


def alphabeta(game, state):
    return ab_max(game, state, -math.inf, math.inf, -1)


minimax = alphabeta
