# tasks: minimax
def minimax(game, state):
    if game.is_terminal(state):
        return (game.utility(state), None)
    ranked = [(minimax(game, game.result(state, x))[0], x) for x in game.actions(state)]
    ranked.sort()
    if game.to_move(state) == "MAX":
        return ranked[0]  # best first
    return ranked[-1]
