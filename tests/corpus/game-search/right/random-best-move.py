import random
from math import inf


def scores_of(game, state, depth, alpha, beta, prune):
    scores = {}
    for move in game.actions(state):
        child = game.result(state, move)
        if depth == 1 or game.is_terminal(child):
            scores[move] = game.evaluate(child)
        else:
            pick = max if game.to_move(child) == "MAX" else min
            scores[move] = pick(scores_of(game, child, depth - 1, alpha, beta, prune).values())
        if game.to_move(state) == "MAX":
            alpha = max(alpha, scores[move])
        else:
            beta = min(beta, scores[move])
        if prune and alpha > beta:  # strict, so that ties at the root are real
            break
    return scores


def any_best(scores):
    top = max(scores.values())
    return top, random.choice([move for move in scores if scores[move] == top])


def minimax(game, state):
    return any_best(scores_of(game, state, inf, -inf, inf, False))


def alphabeta(game, state):
    return any_best(scores_of(game, state, inf, -inf, inf, True))


def alphabeta_cutoff(game, state, depth):
    return any_best(scores_of(game, state, depth, -inf, inf, True))
