# tasks: minimax
def minimax(game, state):
    if game.is_terminal(state):
        return game.utility(state), None
    value = 0
    move = None
    for a in game.actions(state):
        v = minimax(game, game.result(state, a))[0]
        if game.to_move(state) == "MAX":
            if v > value:
                value, move = v, a
        else:
            if v < value:
                value, move = v, a
    return value, move
