# tasks: minimax
def minimax(game, state):
    if game.is_terminal(state):
        return game.utility(state), None
    maxing = game.to_move(state) == "MAX"
    best = float("-inf") if maxing else float("inf")
    best_move = None
    for move in game.actions(state):
        v, _ = minimax(game, game.result(state, move))
        if (maxing and v > best) or (not maxing and v < best):
            best, best_move = v, move
        return best, best_move
