# This student is invented.
def value(game, state):
    if game.is_terminal(state):
        return game.utility(state)
    values = [value(game, game.result(state, m)) for m in game.actions(state)]
    return max(values) if game.to_move(state) == "MAX" else min(values)


def minimax(game, state):
    return max((value(game, game.result(state, m)), m) for m in game.actions(state))


def ab_value(game, state, alpha, beta, depth):
    if game.is_terminal(state) or depth == 0:
        return game.evaluate(state)
    if game.to_move(state) == "MAX":
        v = float("-inf")
        for m in game.actions(state):
            v = max(v, ab_value(game, game.result(state, m), alpha, beta, depth - 1))
            if v >= beta:
                return v
            alpha = max(alpha, v)
    else:
        v = float("inf")
        for m in game.actions(state):
            v = min(v, ab_value(game, game.result(state, m), alpha, beta, depth - 1))
            if v <= alpha:
                return v
            beta = min(beta, v)
    return v


def alphabeta(game, state):
    return alphabeta_cutoff(game, state, float("inf"))


def alphabeta_cutoff(game, state, depth):
    # score every move, then keep the best one
    scores = {}
    for m in game.actions(state):
        scores[m] = ab_value(game, game.result(state, m), float("-inf"), float("inf"), depth - 1)
    best = max(scores, key=scores.get)
    return scores[best], best
