# tasks: minimax
def minimax(game, state):
    if game.is_terminal(state):
        return None, game.utility(state)
    table = {a: minimax(game, game.result(state, a))[1] for a in game.actions(state)}
    pick = max if game.to_move(state) == "MAX" else min
    return pick(table.items(), key=lambda item: item[1])
