# This student is invented.
"""Game search, following the pseudocode in the textbook."""

import math


def minimax(game, state):
    def max_value(s):
        if game.is_terminal(s):
            return game.utility(s), None
        v, move = -math.inf, None
        for a in game.actions(s):
            v2, _ = min_value(game.result(s, a))
            if v2 > v:
                v, move = v2, a
        return v, move

    def min_value(s):
        if game.is_terminal(s):
            return game.utility(s), None
        v, move = math.inf, None
        for a in game.actions(s):
            v2, _ = max_value(game.result(s, a))
            if v2 < v:
                v, move = v2, a
        return v, move

    return max_value(state)


def alphabeta(game, state):
    return alphabeta_cutoff(game, state, math.inf)


def alphabeta_cutoff(game, state, depth):
    def max_value(s, alpha, beta, d):
        if d == 0 or game.is_terminal(s):
            return game.evaluate(s), None
        v, move = -math.inf, None
        for a in game.actions(s):
            v2, _ = min_value(game.result(s, a), alpha, beta, d - 1)
            if v2 > v:
                v, move = v2, a
                alpha = max(alpha, v)
            if v >= beta:
                return v, move
        return v, move

    def min_value(s, alpha, beta, d):
        if d == 0 or game.is_terminal(s):
            return game.evaluate(s), None
        v, move = math.inf, None
        for a in game.actions(s):
            v2, _ = max_value(game.result(s, a), alpha, beta, d - 1)
            if v2 < v:
                v, move = v2, a
                beta = min(beta, v)
            if v <= alpha:
                return v, move
        return v, move

    return max_value(state, -math.inf, math.inf, depth)
