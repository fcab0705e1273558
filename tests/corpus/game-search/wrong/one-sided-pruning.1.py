# tasks: alphabeta
import math


def alphabeta(game, state, alpha=-math.inf, beta=math.inf):
    if game.is_terminal(state):
        return game.utility(state), None
    chosen = None
    if game.to_move(state) == "MAX":
        value = -math.inf
        for move in game.actions(state):
            child, _ = alphabeta(game, game.result(state, move), alpha, beta)
            if child > value:
                value, chosen = child, move
            alpha = max(alpha, value)
    else:
        value = math.inf
        for move in game.actions(state):
            child, _ = alphabeta(game, game.result(state, move), alpha, beta)
            if child < value:
                value, chosen = child, move
            beta = min(beta, value)
            if beta <= alpha:
                break
    return value, chosen
