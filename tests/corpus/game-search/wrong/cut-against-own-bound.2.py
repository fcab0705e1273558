# tasks: alphabeta alphabeta_cutoff
BIG = float("inf")


def helper(game, s, d, a, b):
    if d == 0 or game.is_terminal(s):
        return game.evaluate(s)
    maxing = game.to_move(s) == "MAX"
    v = -BIG if maxing else BIG
    for m in game.actions(s):
        x = helper(game, game.result(s, m), d - 1, a, b)
        v = max(v, x) if maxing else min(v, x)
        if (maxing and v > a) or (not maxing and v < b):
            return v
        a, b = (max(a, v), b) if maxing else (a, min(b, v))
    return v


def alphabeta_cutoff(game, state, depth):
    a, pick = -BIG, None
    for m in game.actions(state):
        x = helper(game, game.result(state, m), depth - 1, a, BIG)
        if x > a:
            a, pick = x, m
    return a, pick


def alphabeta(game, state):
    return alphabeta_cutoff(game, state, BIG)
