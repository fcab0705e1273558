# tasks: alphabeta alphabeta_cutoff
INF = float("inf")


def ab(game, node, depth, alpha, beta, isMaximizing):
    if depth == 0 or game.is_terminal(node):
        return game.evaluate(node)
    for m in game.actions(node):
        score = ab(game, game.result(node, m), depth - 1, alpha, beta, not isMaximizing)
        if isMaximizing:
            alpha = max(alpha, score)
        else:
            beta = min(beta, score)
        if beta <= alpha:
            break
    return alpha if isMaximizing else beta


def alphabeta_cutoff(game, state, depth):
    bestScore, bestMove = -INF, None
    for m in game.actions(state):
        score = ab(game, game.result(state, m), depth - 1, bestScore, INF, True)
        if score > bestScore:
            bestScore, bestMove = score, m
    return bestScore, bestMove


def alphabeta(game, state):
    return alphabeta_cutoff(game, state, INF)
