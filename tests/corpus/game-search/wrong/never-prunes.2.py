# tasks: alphabeta alphabeta_cutoff
from math import inf


def search(game, s, d, alpha, beta):
    if d == 0 or game.is_terminal(s):
        return game.evaluate(s), None
    if game.to_move(s) == "MAX":
        v, best = -inf, None
        for a in game.actions(s):
            w = search(game, game.result(s, a), d - 1, alpha, beta)[0]
            if w > v:
                v, best = w, a
            if v >= beta:
                return v, best
            alpha = min(alpha, v)
    else:
        v, best = inf, None
        for a in game.actions(s):
            w = search(game, game.result(s, a), d - 1, alpha, beta)[0]
            if w < v:
                v, best = w, a
            if v <= alpha:
                return v, best
            beta = max(beta, v)
    return v, best


def alphabeta(game, state):
    return search(game, state, inf, -inf, inf)


def alphabeta_cutoff(game, state, depth):
    return search(game, state, depth, -inf, inf)
