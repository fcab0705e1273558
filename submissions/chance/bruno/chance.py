# This student is invented.
# Three functions, as on the slides. Alpha-beta between the dice, with a new window after a roll.
INF = float("inf")


def dispatch(game, s, a=-INF, b=INF):
    if game.is_terminal(s):
        return game.utility(s), None
    return {"MAX": max_value, "MIN": min_value, "CHANCE": exp_value}[game.to_move(s)](game, s, a, b)


def max_value(game, s, a, b):
    v, best = -INF, None
    for m in game.actions(s):
        v2, _ = dispatch(game, game.result(s, m), a, b)
        if v2 > v:
            v, best = v2, m
            a = max(a, v)
        if v >= b:
            break
    return v, best


def min_value(game, s, a, b):
    v, best = INF, None
    for m in game.actions(s):
        v2, _ = dispatch(game, game.result(s, m), a, b)
        if v2 < v:
            v, best = v2, m
            b = min(b, v)
        if v <= a:
            break
    return v, best


def exp_value(game, s, a, b):
    total = 0.0
    for m in reversed(game.actions(s)):
        total += dispatch(game, game.result(s, m))[0] * game.probability(s, m)
    return total, None


def expectiminimax(game, state):
    return dispatch(game, state)


def best_move_over_deals(game, deals):
    totals = {}
    for p, state in reversed(deals):
        for m in game.actions(state):
            totals[m] = totals.get(m, 0) + p * dispatch(game, game.result(state, m))[0]
    best = max(totals, key=totals.get)
    return totals[best], best
