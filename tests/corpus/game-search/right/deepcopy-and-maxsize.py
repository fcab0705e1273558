import copy
import sys


def think(game, state, depth, alpha, beta, maximizingPlayer):
    if game.is_terminal(state):
        return [game.utility(state), None]
    if depth == 0:
        return [game.evaluate(state), None]
    best = [-sys.maxsize - 1, None] if maximizingPlayer else [sys.maxsize, None]
    for move in copy.copy(game.actions(state)):
        board = game.result(copy.deepcopy(state), move)
        score = think(copy.deepcopy(game), board, depth - 1, alpha, beta, not maximizingPlayer)
        score[1] = move
        if maximizingPlayer:
            if score[0] > best[0]:
                best = score
            alpha = max(alpha, best[0])
        else:
            if score[0] < best[0]:
                best = score
            beta = min(beta, best[0])
        if beta <= alpha:
            break
    return best


def minimax(game, state):
    return think(game, state, sys.maxsize, -sys.maxsize, sys.maxsize, True)


def alphabeta(game, state):
    return think(game, state, sys.maxsize, -sys.maxsize, sys.maxsize, True)


def alphabeta_cutoff(game, state, depth):
    return think(game, state, depth, -sys.maxsize, sys.maxsize, True)
