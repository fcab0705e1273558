INF = float("inf")


def walk(game, state, alpha, beta, depth):
    if depth == 0 or game.is_terminal(state):
        return game.evaluate(state), None
    move = None
    if game.to_move(state) == "MAX":
        for m in game.actions(state):
            v, _ = walk(game, game.result(state, m), alpha, beta, depth - 1)
            if v > beta:
                return beta, m
            if v > alpha:
                alpha, move = v, m
        return alpha, move
    for m in game.actions(state):
        v, _ = walk(game, game.result(state, m), alpha, beta, depth - 1)
        if v < alpha:
            return alpha, m
        if v < beta:
            beta, move = v, m
    return beta, move


def minimax(game, state):
    return walk(game, state, -INF, INF, INF)


def alphabeta(game, state):
    return walk(game, state, -INF, INF, INF)


def alphabeta_cutoff(game, state, depth):
    return walk(game, state, -INF, INF, depth)
