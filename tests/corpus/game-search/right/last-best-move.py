# Fail-soft with strict cuts never reports a false tie, so the last of equal moves is safe.
from math import inf


def go(game, s, depth, alpha, beta, prune):
    if depth == 0 or game.is_terminal(s):
        return game.evaluate(s), None
    if game.to_move(s) == "MAX":
        best = -inf, None
        for a in game.actions(s):
            v = go(game, game.result(s, a), depth - 1, alpha, beta, prune)[0]
            if v >= best[0]:
                best = v, a
            if prune and v > beta:
                break
            alpha = max(alpha, v)
    else:
        best = inf, None
        for a in game.actions(s):
            v = go(game, game.result(s, a), depth - 1, alpha, beta, prune)[0]
            if v <= best[0]:
                best = v, a
            if prune and v < alpha:
                break
            beta = min(beta, v)
    return best


def minimax(game, state):
    return go(game, state, inf, -inf, inf, False)


def alphabeta(game, state):
    return go(game, state, inf, -inf, inf, True)


def alphabeta_cutoff(game, state, depth):
    return go(game, state, depth, -inf, inf, True)
