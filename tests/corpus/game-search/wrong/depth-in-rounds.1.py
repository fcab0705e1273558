# tasks: alphabeta_cutoff
import math


def alphabeta_cutoff(game, state, depth, alpha=-math.inf, beta=math.inf):
    if depth == 0 or game.is_terminal(state):
        return game.evaluate(state), None
    v, move = -math.inf, None
    for a in game.actions(state):
        w = opponent(game, game.result(state, a), depth, alpha, beta)
        if w > v:
            v, move = w, a
        if v > beta:
            break
        alpha = max(alpha, v)
    return v, move


def opponent(game, state, depth, alpha, beta):
    if game.is_terminal(state):
        return game.utility(state)
    v = math.inf
    for a in game.actions(state):
        # both players have moved, so go one level down
        v = min(v, alphabeta_cutoff(game, game.result(state, a), depth - 1, alpha, beta)[0])
        if v < alpha:
            break
        beta = min(beta, v)
    return v
