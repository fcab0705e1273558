# tasks: minimax
import numpy


def minimax(game, state):
    if game.is_terminal(state):
        return game.utility(state), None
    legal = game.actions(state)
    scores = numpy.zeros(len(legal), dtype=int)
    for i, a in enumerate(legal):
        scores[i] = minimax(game, game.result(state, a))[0]
    i = scores.argmax() if game.to_move(state) == "MAX" else scores.argmin()
    return scores[i], legal[i]
