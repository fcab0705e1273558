# tasks: alphabeta
def alphabeta(game, state, parent_best=None):
    if game.is_terminal(state):
        return game.utility(state), None
    sign = 1 if game.to_move(state) == "MAX" else -1
    best = move = None
    for m in game.actions(state):
        v, _ = alphabeta(game, game.result(state, m), best)
        if best is None or sign * v > sign * best:
            best, move = v, m
        if parent_best is not None and sign * best >= sign * parent_best:
            break  # the parent will never come here
    return best, move
