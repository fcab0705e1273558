# tasks: alphabeta
from math import inf


def alphabeta(game, state, alpha=-inf, beta=inf):
    if game.is_terminal(state):
        return game.utility(state), None
    plan = None
    if game.to_move(state) == "MAX":
        v = -inf
        for m in game.actions(state):
            w, _ = alphabeta(game, game.result(state, m), v, beta)
            if w > v:
                v, plan = w, m
            if v >= beta:
                break
        return v, plan
    v = inf
    for m in game.actions(state):
        w, _ = alphabeta(game, game.result(state, m), alpha, v)
        if w < v:
            v, plan = w, m
        if v <= alpha:
            break
    return v, plan
