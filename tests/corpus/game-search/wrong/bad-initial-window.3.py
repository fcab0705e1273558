# tasks: alphabeta
def prune(game, s, a, b):
    if game.is_terminal(s):
        return game.utility(s), None
    t = 1 if game.to_move(s) == "MAX" else -1
    best = None
    for m in game.actions(s):
        v = prune(game, game.result(s, m), a, b)[0]
        if best is None or t * v > t * best[0]:
            best = v, m
        a, b = (max(a, v), b) if t == 1 else (a, min(b, v))
        if a >= b:
            break
    return best


def alphabeta(game, state):
    return prune(game, state, -1, 1)  # a loss and a win
