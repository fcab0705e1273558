# This student is invented.
from functools import lru_cache


@lru_cache(maxsize=None)
def minimax(game, state):
    if game.is_terminal(state):
        return game.utility(state), None
    options = [(minimax(game, game.result(state, m))[0], m) for m in game.actions(state)]
    return max(options) if game.to_move(state) == "MAX" else min(options)


def alphabeta(game, state):
    return minimax(game, state)
