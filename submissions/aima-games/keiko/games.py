# This student is invented.
# Negamax: every call works with the payoff of whoever is to move.
from math import inf


def negamax(game, state, alpha, beta, depth, stop, score):
    if stop(state, depth):
        return score(state, depth), None
    best = None
    for move in game.actions(state):
        value = -negamax(game, game.result(state, move), -beta, -alpha, depth + 1, stop, score)[0]
        if value >= beta:
            return beta, move
        if value > alpha:
            alpha, best = value, move
    return alpha, best


def alpha_beta_search(state, game):
    stop = lambda s, depth: game.terminal_test(s)
    return negamax(game, state, -inf, inf, 0, stop, lambda s, _: game.utility(s, game.to_move(s)))[1]


minmax_decision = alpha_beta_search


def alpha_beta_cutoff_search(state, game, d=4, cutoff_test=None, eval_fn=None):
    score = lambda s, depth: eval_fn(s) * (-1) ** depth
    return negamax(game, state, -inf, inf, 0, cutoff_test, score)[1]
