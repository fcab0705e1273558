# tasks: alphabeta
from math import inf


def node_value(game, s, alpha, beta):
    if game.is_terminal(s):
        return game.utility(s)
    values = []
    for a in game.actions(s):
        values.append(node_value(game, game.result(s, a), alpha, beta))
        if game.to_move(s) == "MAX":
            v = max(values)
            if v >= beta:
                break
            alpha = max(alpha, v)
        else:
            v = min(values)
            if v <= alpha:
                break
            beta = min(beta, v)
    return v


def alphabeta(game, state):
    alpha, beta = -inf, inf
    best, move = -inf, None
    for a in game.actions(state):
        v = node_value(game, game.result(state, a), alpha, beta)
        if v > best:
            best, move = v, a
        beta = min(beta, v)
    return best, move
