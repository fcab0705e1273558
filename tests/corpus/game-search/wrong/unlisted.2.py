# tasks: minimax
# Takes 1 for a win that cannot be bettered, as in tic-tac-toe.
def minimax(game, state):
    if game.is_terminal(state):
        return game.utility(state), None
    sign = 1 if game.to_move(state) == "MAX" else -1
    best, move = -sign * float("inf"), None
    for m in game.actions(state):
        v = minimax(game, game.result(state, m))[0]
        if sign * v > sign * best:
            best, move = v, m
        if best == sign:
            break
    return best, move
