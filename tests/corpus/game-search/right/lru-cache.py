import functools
import math


@functools.lru_cache(maxsize=None)
def minimax(game, state):
    if game.is_terminal(state):
        return game.utility(state), None
    best = max if game.to_move(state) == "MAX" else min
    return best((minimax(game, game.result(state, a))[0], a) for a in game.actions(state))


@functools.lru_cache(maxsize=4096)
def alphabeta_cutoff(game, state, depth, alpha=-math.inf, beta=math.inf):
    if depth == 0 or game.is_terminal(state):
        return game.evaluate(state), None
    up = game.to_move(state) == "MAX"
    action = None
    for a in game.actions(state):
        v = alphabeta_cutoff(game, game.result(state, a), depth - 1, alpha, beta)[0]
        if up and v > alpha:
            alpha, action = v, a
        elif not up and v < beta:
            beta, action = v, a
        if alpha >= beta:
            break
    return alpha if up else beta, action


def alphabeta(game, state):
    return alphabeta_cutoff(game, state, math.inf)
