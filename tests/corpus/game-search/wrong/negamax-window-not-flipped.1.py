# tasks: alphabeta
import math


def alphabeta(game, state, alpha=-math.inf, beta=math.inf, color=1):
    if game.is_terminal(state):
        return color * game.utility(state), None
    best, best_move = -math.inf, None
    for move in game.actions(state):
        score = -alphabeta(game, game.result(state, move), alpha, beta, -color)[0]
        if score > best:
            best, best_move = score, move
        alpha = max(alpha, score)
        if alpha >= beta:
            break
    return best, best_move
