# tasks: minimax
def minimax(game, state):
    if game.is_terminal(state):
        return game.utility(state), None
    values = []
    for move in game.actions(state):
        values.append(minimax(game, game.result(state, move))[0])
    if game.to_move(state) == "MAX":
        return max(values), move
    return min(values), move
