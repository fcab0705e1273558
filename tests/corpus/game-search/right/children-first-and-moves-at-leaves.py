def successors(game, state):
    return [(move, game.result(state, move)) for move in game.actions(state)]


def minimax(game, state):
    kids = successors(game, state)
    if not kids:
        return game.utility(state), None
    values = [minimax(game, kid)[0] for _, kid in kids]
    v = max(values) if game.to_move(state) == "MAX" else min(values)
    return v, kids[values.index(v)][0]


def bounded(game, state, depth, alpha, beta):
    kids = successors(game, state)
    if len(kids) == 0:
        return game.utility(state), None
    if depth == 0:
        return game.evaluate(state), None
    values = []
    for _, kid in kids:
        values.append(bounded(game, kid, depth - 1, alpha, beta)[0])
        if game.to_move(state) == "MAX":
            v = max(values)
            alpha = max(alpha, v)
        else:
            v = min(values)
            beta = min(beta, v)
        if alpha >= beta:
            break
    return v, kids[values.index(v)][0]


def alphabeta(game, state):
    return bounded(game, state, -1, float("-inf"), float("inf"))


def alphabeta_cutoff(game, state, depth):
    return bounded(game, state, depth, float("-inf"), float("inf"))
