import random


def shuffled(game, state):
    moves = game.actions(state)
    random.shuffle(moves)  # so that it does not always play the same game
    return moves


def minimax(game, state):
    if game.is_terminal(state):
        return game.utility(state), None
    f = max if game.to_move(state) == "MAX" else min
    return f(((minimax(game, game.result(state, m))[0], m) for m in shuffled(game, state)), key=lambda p: p[0])


def alphabeta_cutoff(game, state, depth, alpha=float("-inf"), beta=float("inf")):
    if game.is_terminal(state) or depth == 0:
        return game.evaluate(state), None
    sign = 1 if game.to_move(state) == "MAX" else -1
    best, choice = -sign * float("inf"), None
    for m in shuffled(game, state):
        v, _ = alphabeta_cutoff(game, game.result(state, m), depth - 1, alpha, beta)
        if sign * v > sign * best:
            best, choice = v, m
        alpha, beta = (max(alpha, v), beta) if sign > 0 else (alpha, min(beta, v))
        if beta <= alpha:
            break
    return best, choice


def alphabeta(game, state):
    return alphabeta_cutoff(game, state, float("inf"))
