# This student is invented.
def evaluate(game, state):
    if game.is_terminal(state):
        return game.utility(state)
    return 0
