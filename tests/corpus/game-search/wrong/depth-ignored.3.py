# tasks: alphabeta_cutoff
def alphabeta_cutoff(game, state, depth, a=-1e15, b=1e15):
    if depth == 0 and game.is_terminal(state):
        return game.evaluate(state), None
    if not game.actions(state):
        return game.utility(state), None
    k = 1 if game.to_move(state) == "MAX" else -1
    value, move = -k * 1e15, None
    for m in game.actions(state):
        v = alphabeta_cutoff(game, game.result(state, m), depth - 1, a, b)[0]
        if k * (v - value) > 0:
            value, move = v, m
        a, b = (max(a, v), b) if k > 0 else (a, min(b, v))
        if a > b:
            break
    return value, move
