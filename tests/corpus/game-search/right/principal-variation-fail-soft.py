import math


def pvs(game, state, depth, alpha, beta, colour):
    if depth == 0 or game.is_terminal(state):
        return colour * game.evaluate(state), None
    best, best_move = -math.inf, None
    for i, move in enumerate(game.actions(state)):
        child = game.result(state, move)
        if i == 0:
            score = -pvs(game, child, depth - 1, -beta, -alpha, -colour)[0]
        else:
            # Values can be fractions, so the null window is one float wide.
            just_above = math.nextafter(alpha, math.inf)
            score = -pvs(game, child, depth - 1, -just_above, -alpha, -colour)[0]
            if alpha < score < beta:
                score = -pvs(game, child, depth - 1, -beta, -score, -colour)[0]
        if score > best:
            best, best_move = score, move
        alpha = max(alpha, score)
        if alpha >= beta:
            break
    return best, best_move


def alphabeta_cutoff(game, state, depth):
    return pvs(game, state, depth, -math.inf, math.inf, 1)


def alphabeta(game, state):
    return alphabeta_cutoff(game, state, math.inf)


def minimax(game, state):
    return alphabeta(game, state)
