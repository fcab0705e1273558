# This student is invented.
# Negamax: what is good for me is exactly as bad for the other player.
INF = float("inf")


def negamax(game, state, plies, alpha, beta, colour, prune=True):
    if game.is_terminal(state):
        return colour * game.utility(state), None
    if plies == 0:
        return colour * game.evaluate(state), None
    best, choice = -INF, None
    for move in game.actions(state):
        child = game.result(state, move)
        score = -negamax(game, child, plies - 1, -beta, -alpha, -colour, prune)[0]
        if score > best:
            best, choice = score, move
        alpha = max(alpha, score)
        if prune and alpha >= beta:
            break
    return best, choice


def minimax(game, state):
    return negamax(game, state, INF, -INF, INF, 1, prune=False)


def alphabeta(game, state):
    return negamax(game, state, INF, -INF, INF, 1)


def alphabeta_cutoff(game, state, depth):
    return negamax(game, state, depth, -INF, INF, 1)
