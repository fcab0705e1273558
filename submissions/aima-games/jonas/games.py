# This student is invented.
"""Nested Max-Value and Min-Value, with the root's player fixed at the start."""

import numpy as np

from utils import vector_add


def minmax_decision(state, game):
    me = game.to_move(state)

    def mine(s):
        if game.terminal_test(s):
            return game.utility(s, me)
        return max(theirs(game.result(s, a)) for a in game.actions(s))

    def theirs(s):
        if game.terminal_test(s):
            return game.utility(s, me)
        return min(mine(game.result(s, a)) for a in game.actions(s))

    return max(game.actions(state), key=lambda a: theirs(game.result(state, a)))


def alpha_beta_search(state, game):
    return alpha_beta_cutoff_search(state, game, d=np.inf)


def alpha_beta_cutoff_search(state, game, d=4, cutoff_test=None, eval_fn=None):
    me = game.to_move(state)
    if cutoff_test is None:
        cutoff_test = lambda s, depth: depth >= d or game.terminal_test(s)
    if eval_fn is None:
        eval_fn = lambda s: game.utility(s, me)

    def mine(s, low, high, depth):
        if cutoff_test(s, depth):
            return eval_fn(s)
        top = -np.inf
        for a in game.actions(s):
            top = max(top, theirs(game.result(s, a), max(low, top), high, depth + 1))
            if top >= high:
                break
        return top

    def theirs(s, low, high, depth):
        if cutoff_test(s, depth):
            return eval_fn(s)
        bottom = np.inf
        for a in game.actions(s):
            bottom = min(bottom, mine(game.result(s, a), low, min(high, bottom), depth + 1))
            if bottom <= low:
                break
        return bottom

    choice, secured = None, -np.inf
    for a in game.actions(state):
        score = theirs(game.result(state, a), secured, np.inf, 1)
        if score > secured:
            choice, secured = a, score
    return choice
