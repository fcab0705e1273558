# tasks: alphabeta_cutoff
import math


def alphabeta_cutoff(game, state, depth, alpha=-math.inf, beta=math.inf, colour=1):
    if depth == 0 or game.is_terminal(state):
        return colour * game.utility(state), None
    best, move = -math.inf, None
    for m in game.actions(state):
        v = -alphabeta_cutoff(game, game.result(state, m), depth - 1, -beta, -alpha, -colour)[0]
        if v > best:
            best, move = v, m
        alpha = max(alpha, v)
        if alpha >= beta:
            break
    return best, move
