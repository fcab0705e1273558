# This student is invented.
import math


def minimax(game, state):
    if game.is_terminal(state):
        return game.utility(state), None
    bestMove = None
    if game.to_move(state) == "MAX":
        bestVal = -math.inf
        for move in game.actions(state):
            val = minimax(game, game.result(state, move))[0]
            if val >= bestVal:
                bestVal = val
                bestMove = move
    else:
        bestVal = math.inf
        for move in game.actions(state):
            val = minimax(game, game.result(state, move))[0]
            if val <= bestVal:
                bestVal = val
                bestMove = move
    return bestVal, bestMove


# same as minimax but with alpha and beta
def helper(game, state, alpha, beta, depth):
    if game.is_terminal(state):
        return game.utility(state), None
    if depth == 0:
        return game.evaluate(state), None
    bestMove = None
    if game.to_move(state) == "MAX":
        bestVal = -math.inf
        for move in game.actions(state):
            val = helper(game, game.result(state, move), alpha, beta, depth - 1)[0]
            if val >= bestVal:
                bestVal = val
                bestMove = move
            alpha = max(alpha, bestVal)
            if beta <= alpha:
                break
    else:
        bestVal = math.inf
        for move in game.actions(state):
            val = helper(game, game.result(state, move), alpha, beta, depth - 1)[0]
            if val <= bestVal:
                bestVal = val
                bestMove = move
            beta = min(beta, bestVal)
            if beta <= alpha:
                break
    return bestVal, bestMove


def alphabeta(game, state):
    return helper(game, state, -math.inf, math.inf, math.inf)


def alphabeta_cutoff(game, state, depth):
    return helper(game, state, -math.inf, math.inf, depth)
