# tasks: alphabeta
def alphabeta(game, state, alpha=-float("inf"), beta=float("inf")):
    if game.is_terminal(state):
        return game.utility(state), None
    move = None
    for m in game.actions(state):
        v = alphabeta(game, game.result(state, m), alpha, beta)[0]
        if game.to_move(state) == "MAX":
            if v >= alpha:
                alpha, move = v, m
        elif v <= beta:
            beta, move = v, m
        if alpha >= beta:
            break
    return (alpha if game.to_move(state) == "MAX" else beta), move
