# tasks: minimax
import math


def minimax(game, state):
    if game.is_terminal(state):
        return game.utility(state), None
    if game.to_move(state) == "MAX":
        best, choice = -math.inf, None
        for action in game.actions(state):
            score = minimax(game, game.result(state, action))[0]
        if score > best:
            best, choice = score, action
    else:
        best, choice = math.inf, None
        for action in game.actions(state):
            score = minimax(game, game.result(state, action))[0]
        if score < best:
            best, choice = score, action
    return best, choice
