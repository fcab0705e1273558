# This student is invented.
import random


def evaluate(game, state):
    if game.is_terminal(state):
        return game.utility(state)
    return random.uniform(-1, 1)
