# tasks: minimax
def minimax(game, state):
    if game.is_terminal(state):
        return game.utility(state)
    values = (minimax(game, game.result(state, move)) for move in game.actions(state))
    return max(values) if game.to_move(state) == "MAX" else min(values)
