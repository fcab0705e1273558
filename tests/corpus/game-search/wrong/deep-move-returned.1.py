# tasks: minimax
def minimax(game, state, last_move=None):
    if game.is_terminal(state):
        return game.utility(state), last_move
    results = [minimax(game, game.result(state, m), m) for m in game.actions(state)]
    if game.to_move(state) == "MAX":
        return max(results, key=lambda r: r[0])
    return min(results, key=lambda r: r[0])
