# Sorts by the estimate, but never estimates a leaf just to sort it.
from math import inf


def ordered(game, state, depth):
    pairs = [(m, game.result(state, m)) for m in game.actions(state)]
    if depth == 1:
        return pairs
    ends = [p for p in pairs if game.is_terminal(p[1])]
    rest = [p for p in pairs if not game.is_terminal(p[1])]
    rest.sort(key=lambda p: game.evaluate(p[1]), reverse=game.to_move(state) == "MAX")
    return ends + rest


def alphabeta_cutoff(game, state, depth, alpha=-inf, beta=inf):
    if depth == 0 or game.is_terminal(state):
        return game.evaluate(state), None
    tried = []
    for move, child in ordered(game, state, depth):
        v = alphabeta_cutoff(game, child, depth - 1, alpha, beta)[0]
        tried.append((v, move))
        if game.to_move(state) == "MAX":
            alpha = max(alpha, v)
        else:
            beta = min(beta, v)
        if alpha >= beta:
            break
    return (max if game.to_move(state) == "MAX" else min)(tried, key=lambda t: t[0])


def alphabeta(game, state):
    return alphabeta_cutoff(game, state, inf)


def minimax(game, state):
    return alphabeta(game, state)
