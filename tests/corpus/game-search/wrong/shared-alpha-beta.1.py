# tasks: alphabeta
alpha = beta = None


def visit(game, state):
    global alpha, beta
    if game.is_terminal(state):
        return game.utility(state), None
    is_max = game.to_move(state) == "MAX"
    best, best_move = float("-inf" if is_max else "inf"), None
    for move in game.actions(state):
        v, _ = visit(game, game.result(state, move))
        if v > best if is_max else v < best:
            best, best_move = v, move
        if is_max:
            alpha = max(alpha, best)
        else:
            beta = min(beta, best)
        if alpha >= beta:
            break
    return best, best_move


def alphabeta(game, state):
    global alpha, beta
    alpha, beta = float("-inf"), float("inf")
    return visit(game, state)
