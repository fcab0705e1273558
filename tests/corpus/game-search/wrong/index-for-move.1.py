# tasks: minimax
import numpy as np


def minimax(game, state):
    if game.is_terminal(state):
        return game.utility(state), None
    scores = [minimax(game, game.result(state, a))[0] for a in game.actions(state)]
    if game.to_move(state) == "MAX":
        return max(scores), np.argmax(scores)
    return min(scores), np.argmin(scores)
