# tasks: alphabeta_cutoff
from math import inf


def play_max(game, s, d, alpha, beta):
    if d == 0 or game.is_terminal(s):
        return game.evaluate(s), None
    v, move = -inf, None
    for a in game.actions(s):
        w = play_min(game, game.result(s, a), d - 1, alpha, beta)
        if w > v:
            v, move = w, a
        if v >= beta:
            break
        alpha = max(alpha, v)
    return v, move


def play_min(game, s, d, alpha, beta):
    if d == 0 or game.is_terminal(s):
        return game.evaluate(s)
    v = inf
    for a in game.actions(s):
        v = min(v, play_max(game, game.result(s, a), d - 1, beta, alpha)[0])
        if v <= alpha:
            break
        beta = min(beta, v)
    return v


def alphabeta_cutoff(game, state, depth):
    return play_max(game, state, depth, -inf, inf)
