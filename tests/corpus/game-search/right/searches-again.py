# Calls result, and the search itself, a second time instead of keeping the answer.
inf = float("inf")


def val(game, s, d, a, b):
    if d == 0 or game.is_terminal(s):
        return game.evaluate(s)
    if game.to_move(s) == "MAX":
        v = -inf
        for m in game.actions(s):
            v = max(v, val(game, game.result(s, m), d - 1, max(a, v), b))
            if v >= b:
                break
    else:
        v = inf
        for m in game.actions(s):
            v = min(v, val(game, game.result(s, m), d - 1, a, min(b, v)))
            if v <= a:
                break
    return v


def alphabeta_cutoff(game, state, depth):
    best, move = -inf, None
    for m in game.actions(state):
        if val(game, game.result(state, m), depth - 1, best, inf) > best:
            best = val(game, game.result(state, m), depth - 1, best, inf)
            move = m
    return best, move


def alphabeta(game, state):
    return alphabeta_cutoff(game, state, inf)


def plain(game, s):
    if game.is_terminal(s):
        return game.utility(s)
    return (max if game.to_move(s) == "MAX" else min)(plain(game, game.result(s, m)) for m in game.actions(s))


def minimax(game, state):
    target = plain(game, state)
    for m in game.actions(state):
        if plain(game, game.result(state, m)) == target:
            return target, m
