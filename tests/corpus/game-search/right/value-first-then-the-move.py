# Finds the value, then looks for the first move that reaches it.
from math import inf, nextafter


def ab(game, s, d, alpha, beta):
    if d == 0 or game.is_terminal(s):
        return game.evaluate(s)
    for m in game.actions(s):
        v = ab(game, game.result(s, m), d - 1, alpha, beta)
        if game.to_move(s) == "MAX":
            alpha = max(alpha, v)
        else:
            beta = min(beta, v)
        if alpha >= beta:
            break
    return alpha if game.to_move(s) == "MAX" else beta


def alphabeta_cutoff(game, state, depth):
    value = ab(game, state, depth, -inf, inf)
    for m in game.actions(state):
        if ab(game, game.result(state, m), depth - 1, nextafter(value, -inf), value) >= value:
            return value, m


def alphabeta(game, state):
    return alphabeta_cutoff(game, state, inf)


def minimax(game, state):
    return alphabeta(game, state)
