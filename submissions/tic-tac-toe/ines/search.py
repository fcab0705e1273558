# This student is invented.
from functools import lru_cache
from math import inf


@lru_cache(maxsize=None)
def minimax(game, state):
    if game.is_terminal(state):
        return game.utility(state), None
    options = [(minimax(game, game.result(state, m))[0], m) for m in game.actions(state)]
    return max(options) if game.to_move(state) == "MAX" else min(options)


def search(game, state, alpha=-inf, beta=inf):
    if game.is_terminal(state):
        return game.utility(state), None
    choice = None
    if game.to_move(state) == "MAX":
        best = -inf
        for move in game.actions(state):
            value, _ = search(game, game.result(state, move), alpha, beta)
            if value > best:
                best, choice = value, move
            if best >= beta:
                break
            alpha = max(alpha, best)
    else:
        best = inf
        for move in game.actions(state):
            value, _ = search(game, game.result(state, move), alpha, beta)
            if value < best:
                best, choice = value, move
            if best <= alpha:
                break
            beta = min(beta, best)
    return best, choice


def alphabeta(game, state):
    return search(game, state)[1]
