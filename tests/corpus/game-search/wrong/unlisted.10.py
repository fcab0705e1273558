# tasks: minimax
# Keeps the values in an array of 32-bit floats.
import numpy as np


def minimax(game, state):
    if game.is_terminal(state):
        return game.utility(state), None
    moves = game.actions(state)
    values = np.array([minimax(game, game.result(state, m))[0] for m in moves], dtype=np.float32)
    i = values.argmax() if game.to_move(state) == "MAX" else values.argmin()
    return float(values[i]), moves[i]
