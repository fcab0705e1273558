# tasks: alphabeta alphabeta_cutoff
import math


def alphabeta_cutoff(game, state, depth, alpha=-math.inf, beta=math.inf):
    if depth == 0 or game.is_terminal(state):
        return game.evaluate(state)
    if game.to_move(state) == "MAX":
        maxEval = -math.inf
        for move in game.actions(state):
            eval = alphabeta_cutoff(game, game.result(state, move), depth - 1, alpha, beta)
            maxEval = max(maxEval, eval)
            alpha = max(alpha, eval)
            if beta <= alpha:
                break
        return maxEval
    minEval = math.inf
    for move in game.actions(state):
        eval = alphabeta_cutoff(game, game.result(state, move), depth - 1, alpha, beta)
        minEval = min(minEval, eval)
        beta = min(beta, eval)
        if beta <= alpha:
            break
    return minEval


def alphabeta(game, state):
    return alphabeta_cutoff(game, state, math.inf)
