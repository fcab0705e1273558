# This student is invented.
INF = float("inf")


def max_value(game, state, alpha, beta, depth, stop, score):
    if stop(state, depth):
        return score(state), None
    best, best_move = -INF, None
    for move in game.actions(state):
        value, _ = min_value(game, game.result(state, move), alpha, beta, depth + 1, stop, score)
        if value >= best:
            best, best_move = value, move
        if best >= beta:
            break
        alpha = max(alpha, best)
    return best, best_move


def min_value(game, state, alpha, beta, depth, stop, score):
    if stop(state, depth):
        return score(state), None
    best, best_move = INF, None
    for move in game.actions(state):
        value, _ = max_value(game, game.result(state, move), alpha, beta, depth + 1, stop, score)
        if value < best:
            best, best_move = value, move
        if best <= alpha:
            break
        beta = min(beta, best)
    return best, best_move


def minmax_decision(state, game):
    player = game.to_move(state)

    def worth(s, choose, other):
        if game.terminal_test(s):
            return game.utility(s, player)
        return choose(worth(game.result(s, a), other, choose) for a in game.actions(s))

    return max(game.actions(state), key=lambda a: worth(game.result(state, a), min, max))


def alpha_beta_search(state, game):
    player = game.to_move(state)
    stop = lambda s, depth: game.terminal_test(s)
    return max_value(game, state, -INF, INF, 0, stop, lambda s: game.utility(s, player))[1]


def alpha_beta_cutoff_search(state, game, d=4, cutoff_test=None, eval_fn=None):
    return max_value(game, state, -INF, INF, 0, cutoff_test, eval_fn)[1]
