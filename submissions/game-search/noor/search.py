# This student is invented.
"""Tries the last move first. Cuts only when the bounds have really crossed."""

from collections import namedtuple
from math import inf

Choice = namedtuple("Choice", "value move")


def best_choice(game, state, plies=inf, bounds=None):
    if plies == 0 or game.is_terminal(state):
        return Choice(game.evaluate(state), None)
    better = max if game.to_move(state) == "MAX" else min
    best = None
    for move in reversed(game.actions(state)):
        reply = best_choice(game, game.result(state, move), plies - 1, bounds)
        option = Choice(reply.value, move)
        best = option if best is None else better(best, option, key=lambda c: c.value)
        if bounds:
            low, high = bounds
            bounds = (max(low, best.value), high) if better is max else (low, min(high, best.value))
            if bounds[0] > bounds[1]:
                break
    return best


def minimax(game, state):
    return best_choice(game, state)


def alphabeta(game, state):
    return best_choice(game, state, bounds=(-inf, inf))


def alphabeta_cutoff(game, state, depth):
    return best_choice(game, state, depth, (-inf, inf))
