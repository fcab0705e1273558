# tasks: minimax
def minimax(game, state):
    if game.is_terminal(state):
        return game.utility(state), None
    outcomes = {a: minimax(game, game.result(state, a))[0] for a in game.actions(state)}
    if game.to_move(state) == "min":
        a = min(outcomes, key=outcomes.get)
    else:
        a = max(outcomes, key=outcomes.get)
    return outcomes[a], a
