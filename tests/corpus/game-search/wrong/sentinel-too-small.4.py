# tasks: minimax
from functools import reduce


def minimax(game, state):
    if game.is_terminal(state):
        return game.utility(state), None
    options = ((minimax(game, game.result(state, a))[0], a) for a in game.actions(state))
    if game.to_move(state) == "MAX":
        return reduce(lambda x, y: y if y[0] > x[0] else x, options, (-99999, None))
    return reduce(lambda x, y: y if y[0] < x[0] else x, options, (99999, None))
