# This student is invented.
def minimax(game, state):
    if game.is_terminal(state):
        return game.utility(state), None
    options = []
    for move in game.actions(state):
        options.append((minimax(game, game.result(state, move))[0], move))
    if game.to_move(state) == "MAX"
        return max(options)
    return min(options)


def alphabeta(game, state):
    return minimax(game, state)


def alphabeta_cutoff(game, state, depth):
    raise NotImplementedError
