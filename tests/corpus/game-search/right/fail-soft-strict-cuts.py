def value(game, state, depth, a, b):
    if depth == 0 or game.is_terminal(state):
        return game.evaluate(state)
    if game.to_move(state) == "MAX":
        v = float("-inf")
        for action in game.actions(state):
            v = max(v, value(game, game.result(state, action), depth - 1, a, b))
            if v > b:
                return v
            a = max(a, v)
        return v
    v = float("inf")
    for action in game.actions(state):
        v = min(v, value(game, game.result(state, action), depth - 1, a, b))
        if v < a:
            return v
        b = min(b, v)
    return v


def alphabeta_cutoff(game, state, depth):
    bestScore, bestAction = float("-inf"), None
    for action in game.actions(state):
        score = value(game, game.result(state, action), depth - 1, bestScore, float("inf"))
        if score > bestScore:
            bestScore, bestAction = score, action
    return bestScore, bestAction


def alphabeta(game, state):
    return alphabeta_cutoff(game, state, float("inf"))


def minimax(game, state):
    if game.is_terminal(state):
        return game.utility(state), None
    scored = sorted((minimax(game, game.result(state, a))[0], a) for a in game.actions(state))
    return scored[-1 if game.to_move(state) == "MAX" else 0]
