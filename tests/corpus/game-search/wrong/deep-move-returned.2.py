# tasks: alphabeta
import math


def alphabeta(game, state, alpha=-math.inf, beta=math.inf):
    if game.is_terminal(state):
        return game.utility(state), None
    sign = 1 if game.to_move(state) == "MAX" else -1
    best_value, best_move = -sign * math.inf, None
    for action in game.actions(state):
        value, move = alphabeta(game, game.result(state, action), alpha, beta)
        if sign * value > sign * best_value:
            best_value, best_move = value, move or action
        if sign == 1:
            alpha = max(alpha, value)
        else:
            beta = min(beta, value)
        if alpha >= beta:
            break
    return best_value, best_move
