# tasks: alphabeta_cutoff
from math import inf


def worth(game, s, depth, alpha, beta):
    if depth == 0 or game.is_terminal(s):
        return game.evaluate(s)
    for m in game.actions(s):
        v = worth(game, game.result(s, m), depth - 1, alpha, beta)
        if game.to_move(s) == "MAX":
            alpha = max(alpha, v)
        else:
            beta = min(beta, v)
        if alpha >= beta:
            break
    return alpha if game.to_move(s) == "MAX" else beta


def alphabeta_cutoff(game, state, depth):
    best, move = -inf, None
    for m in game.actions(state):
        v = worth(game, game.result(state, m), depth, best, inf)
        if v > best:
            best, move = v, m
    return best, move
