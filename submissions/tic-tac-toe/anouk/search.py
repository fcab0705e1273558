# This student is invented.
import math


def max_value(game, state, alpha, beta, prune):
    if game.is_terminal(state):
        return game.utility(state), None
    v, best = -math.inf, None
    for a in game.actions(state):
        v2, _ = min_value(game, game.result(state, a), alpha, beta, prune)
        if v2 > v:
            v, best = v2, a
            alpha = max(alpha, v)
        if prune and v >= beta:
            return v, best
    return v, best


def min_value(game, state, alpha, beta, prune):
    if game.is_terminal(state):
        return game.utility(state), None
    v, best = math.inf, None
    for a in game.actions(state):
        v2, _ = max_value(game, game.result(state, a), alpha, beta, prune)
        if v2 < v:
            v, best = v2, a
            beta = min(beta, v)
        if prune and v <= alpha:
            return v, best
    return v, best


def minimax(game, state):
    start = max_value if game.to_move(state) == "MAX" else min_value
    return start(game, state, -math.inf, math.inf, False)


def alphabeta(game, state):
    start = max_value if game.to_move(state) == "MAX" else min_value
    return start(game, state, -math.inf, math.inf, True)
