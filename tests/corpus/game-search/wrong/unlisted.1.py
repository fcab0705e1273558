# tasks: minimax
# Never tries the last of several moves.
def minimax(game, state):
    if game.is_terminal(state):
        return game.utility(state), None
    moves = game.actions(state)
    best = (minimax(game, game.result(state, moves[0]))[0], moves[0])
    pick = max if game.to_move(state) == "MAX" else min
    for i in range(1, len(moves) - 1):
        best = pick(best, (minimax(game, game.result(state, moves[i]))[0], moves[i]))
    return best
