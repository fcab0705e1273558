# This student is invented.
import random

SIGN = {"MAX": 1, "MIN": -1}
seen = {}


def negamax(game, state, alpha, beta, narrow):
    key = state, alpha, beta, narrow
    if key not in seen:
        seen[key] = expand(game, state, alpha, beta, narrow)
    return seen[key]


def expand(game, state, alpha, beta, narrow):
    moves = game.actions(state)
    if not moves:
        return SIGN[game.to_move(state)] * game.utility(state), None
    random.shuffle(moves)
    choice = None
    for move in moves:
        window = (-beta, -alpha) if narrow else (-2, 2)
        score = -negamax(game, game.result(state, move), *window, narrow)[0]
        if score > beta:
            return beta, move
        if score > alpha:
            alpha, choice = score, move
    return alpha, choice


def minimax(game, state):
    score, move = negamax(game, state, -2, 2, False)
    return SIGN[game.to_move(state)] * score, move


def alphabeta(game, state):
    score, move = negamax(game, state, -2, 2, True)
    return SIGN[game.to_move(state)] * score, move
