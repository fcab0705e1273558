# tasks: alphabeta alphabeta_cutoff
from math import inf


def negamax(game, node, depth, alpha, beta, color):
    if depth == 0 or game.is_terminal(node):
        return color * game.evaluate(node), None
    value, move = -inf, None
    for m in game.actions(node):
        score, _ = negamax(game, game.result(node, m), depth - 1, -beta, -alpha, -color)
        if score > value:
            value, move = score, m
        alpha = max(alpha, value)
        if alpha >= beta:
            break
    return value, move


def alphabeta(game, state):
    return negamax(game, state, inf, -inf, inf, 1)


def alphabeta_cutoff(game, state, depth):
    return negamax(game, state, depth, -inf, inf, 1)
