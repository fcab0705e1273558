from math import inf

SIGN = {"MAX": 1, "MIN": -1}


def nega(game, s, d, a, b):
    if d == 0 or game.is_terminal(s):
        return SIGN[game.to_move(s)] * game.evaluate(s), None
    best = (-inf, None)
    for m in game.actions(s):
        v = -nega(game, game.result(s, m), d - 1, -b, -max(a, best[0]))[0]
        if v > best[0]:
            best = (v, m)
            if v >= b:
                break
    return best


def minimax(game, state, sign=1):
    if game.is_terminal(state):
        return sign * game.utility(state), None
    return max((-minimax(game, game.result(state, m), -sign)[0], m) for m in game.actions(state))


def alphabeta(game, state):
    return nega(game, state, inf, -inf, inf)


def alphabeta_cutoff(game, state, depth):
    return nega(game, state, depth, -inf, inf)
