# tasks: minimax
def max_value(game, state):
    if game.is_terminal(state):
        return game.utility(state)
    return max(min_value(game, game.result(state, a)) for a in game.actions(state))


def min_value(game, state):
    if game.is_terminal(state):
        return game.utility(state)
    return min(max_value(game, game.result(state, a)) for a in game.actions(state))


def minimax(game, state):
    # we are MAX
    return max((max_value(game, game.result(state, a)), a) for a in game.actions(state))
