# This student is invented.
from utils import argmax, infinity


def value(game, s, me, alpha, beta, depth, cutoff_test, eval_fn):
    if cutoff_test(s, depth):
        return eval_fn(s)
    maximise = game.to_move(s) == me
    v = -infinity if maximise else infinity
    for a in game.actions(s):
        child = value(game, game.result(s, a), me, alpha, beta, depth + 1, cutoff_test, eval_fn)
        if maximise:
            v = max(v, child)
            alpha = max(alpha, v)
        else:
            v = min(v, child)
            beta = min(beta, v)
        if alpha >= beta:
            break
    return v


def alpha_beta_cutoff_search(state, game, d=4, cutoff_test=None, eval_fn=None):
    me = game.to_move(state)
    return argmax(
        game.actions(state),
        key=lambda a: value(game, game.result(state, a), me, -infinity, infinity, 1, cutoff_test, eval_fn),
    )


def alpha_beta_search(state, game):
    me = game.to_move(state)
    return alpha_beta_cutoff_search(state, game, None, lambda s, _: game.terminal_test(s), lambda s: game.utility(s, me))


def minmax_decision(state, game):
    return alpha_beta_search(state, game)
