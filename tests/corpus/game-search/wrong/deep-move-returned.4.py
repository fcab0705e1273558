# tasks: alphabeta_cutoff
bestMove = None


def think(game, s, d, a, b, c):
    global bestMove
    if d == 0 or game.is_terminal(s):
        return c * game.evaluate(s)
    top = float("-inf")
    for m in game.actions(s):
        v = -think(game, game.result(s, m), d - 1, -b, -a, -c)
        if v > top:
            top = v
            bestMove = m
        a = max(a, v)
        if a >= b:
            break
    return top


def alphabeta_cutoff(game, state, depth):
    v = think(game, state, depth, float("-inf"), float("inf"), 1)
    return v, bestMove
