# tasks: alphabeta_cutoff
def alphabeta_cutoff(game, state, depth, a=float("-inf"), b=float("inf")):
    if depth == 0 or game.is_terminal(state):
        return game.evaluate(state), None
    res = []
    for m in game.actions(state):
        v = alphabeta_cutoff(game, game.result(state, m), depth - 1, a, b)[0]
        res.append((v, m))
        if game.to_move(state) == "MAX":
            if v <= a:
                break
            a = max(a, v)
        else:
            if v >= b:
                break
            b = min(b, v)
    return (max if game.to_move(state) == "MAX" else min)(res, key=lambda r: r[0])
