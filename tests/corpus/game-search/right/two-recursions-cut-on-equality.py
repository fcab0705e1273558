from math import inf


def max_value(game, state, alpha, beta, depth):
    if game.is_terminal(state):
        return game.utility(state), None
    if depth == 0:
        return game.evaluate(state), None
    v, move = -inf, None
    for a in game.actions(state):
        v2, _ = min_value(game, game.result(state, a), alpha, beta, depth - 1)
        if v2 > v:
            v, move = v2, a
            alpha = max(alpha, v)
        if v >= beta:
            return v, move
    return v, move


def min_value(game, state, alpha, beta, depth):
    if game.is_terminal(state):
        return game.utility(state), None
    if depth == 0:
        return game.evaluate(state), None
    v, move = inf, None
    for a in game.actions(state):
        v2, _ = max_value(game, game.result(state, a), alpha, beta, depth - 1)
        if v2 < v:
            v, move = v2, a
            beta = min(beta, v)
        if v <= alpha:
            return v, move
    return v, move


def minimax(game, state):
    def top(s):
        return game.utility(s) if game.is_terminal(s) else max(bottom(game.result(s, a)) for a in game.actions(s))

    def bottom(s):
        return game.utility(s) if game.is_terminal(s) else min(top(game.result(s, a)) for a in game.actions(s))

    return max((bottom(game.result(state, a)), a) for a in game.actions(state))


def alphabeta(game, state):
    return max_value(game, state, -inf, inf, inf)


def alphabeta_cutoff(game, state, depth):
    return max_value(game, state, -inf, inf, depth)
