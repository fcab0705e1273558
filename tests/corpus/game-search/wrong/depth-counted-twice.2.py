# tasks: alphabeta_cutoff
def dispatch(game, s, ply, limit, a, b):
    if ply >= limit or game.is_terminal(s):
        return game.evaluate(s), None
    return (for_max if game.to_move(s) == "MAX" else for_min)(game, s, ply + 1, limit, a, b)


def for_max(game, s, ply, limit, a, b):
    move = None
    for m in game.actions(s):
        v = dispatch(game, game.result(s, m), ply + 1, limit, a, b)[0]
        if v > a:
            a, move = v, m
        if a > b:
            break
    return a, move


def for_min(game, s, ply, limit, a, b):
    for m in game.actions(s):
        b = min(b, dispatch(game, game.result(s, m), ply + 1, limit, a, b)[0])
        if a > b:
            break
    return b, None


def alphabeta_cutoff(game, state, depth):
    return dispatch(game, state, 0, depth, float("-inf"), float("inf"))
