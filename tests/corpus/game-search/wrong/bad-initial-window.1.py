# tasks: alphabeta
import math


def alphabeta(game, state, alpha=0, beta=0):
    if game.is_terminal(state):
        return game.utility(state), None
    maximize = game.to_move(state) == "MAX"
    result = (-math.inf if maximize else math.inf, None)
    for move in game.actions(state):
        v = alphabeta(game, game.result(state, move), alpha, beta)[0]
        if maximize and v > result[0]:
            result, alpha = (v, move), max(alpha, v)
        if not maximize and v < result[0]:
            result, beta = (v, move), min(beta, v)
        if alpha >= beta:
            break
    return result
