# tasks: minimax
def minimax(game, state):
    if game.is_terminal(state):
        return game.utility(state), None
    if game.to_move(state) == "MAX":
        best = [-1000, None]
        for m in game.actions(state):
            s = minimax(game, game.result(state, m))[0]
            if s > best[0]:
                best = [s, m]
    else:
        best = [1000, None]
        for m in game.actions(state):
            s = minimax(game, game.result(state, m))[0]
            if s < best[0]:
                best = [s, m]
    return best
