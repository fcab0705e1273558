# Best-looking moves first, at the last ply too. The root has a loop of its own, with no sorting.
INF = float("inf")


def best_first(game, state, descending):
    children = [game.result(state, move) for move in game.actions(state)]
    return sorted(children, key=game.evaluate, reverse=descending)


def max_node(game, state, depth, alpha, beta):
    if depth == 0 or game.is_terminal(state):
        return game.evaluate(state)
    value = -INF
    for child in best_first(game, state, True):
        value = max(value, min_node(game, child, depth - 1, alpha, beta))
        if value >= beta:
            return value
        alpha = max(alpha, value)
    return value


def min_node(game, state, depth, alpha, beta):
    if depth == 0 or game.is_terminal(state):
        return game.evaluate(state)
    value = INF
    for child in best_first(game, state, False):
        value = min(value, max_node(game, child, depth - 1, alpha, beta))
        if value <= alpha:
            return value
        beta = min(beta, value)
    return value


def alphabeta_cutoff(game, state, depth):
    alpha, choice = -INF, None
    for move in game.actions(state):
        value = min_node(game, game.result(state, move), depth - 1, alpha, INF)
        if value > alpha:
            alpha, choice = value, move
    return alpha, choice


def alphabeta(game, state):
    return alphabeta_cutoff(game, state, -1)


minimax = alphabeta
