def negamax(game, pos, depth, alpha, beta, color):
    if depth == 0 or game.is_terminal(pos):
        return color * game.evaluate(pos)
    for mv in game.actions(pos):
        score = -negamax(game, game.result(pos, mv), depth - 1, -beta, -alpha, -color)
        if score >= beta:
            return beta
        alpha = max(alpha, score)
    return alpha


def alphabeta_cutoff(game, state, depth):
    alpha, best = -10**12, None
    for mv in game.actions(state):
        score = -negamax(game, game.result(state, mv), depth - 1, -10**12, -alpha, -1)
        if score > alpha:
            alpha, best = score, mv
    return alpha, best


def alphabeta(game, state):
    return alphabeta_cutoff(game, state, -1)


def minimax(game, state):
    return alphabeta(game, state)
