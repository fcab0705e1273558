# tasks: minimax
def negamax(game, node, colour):
    if game.is_terminal(node):
        return colour * game.utility(node)
    return max(-negamax(game, game.result(node, m), -colour) for m in game.actions(node))


def minimax(game, state):
    return max((negamax(game, game.result(state, m), -1), m) for m in game.actions(state))
