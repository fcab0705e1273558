# tasks: minimax
def minimax(game, state):
    if game.is_terminal(state):
        return game.utility(state), None
    moves = game.actions(state)
    vals = [minimax(game, game.result(state, m))[0] for m in moves]
    k = 0
    for i in range(1, len(vals)):
        if game.to_move(state) == "MAX" and vals[i] > vals[i - 1]:
            k = i
        if game.to_move(state) == "MIN" and vals[i] < vals[i - 1]:
            k = i
    return vals[k], moves[k]
