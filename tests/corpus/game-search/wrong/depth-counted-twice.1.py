# tasks: alphabeta_cutoff
from math import inf


def alphabeta_cutoff(game, state, depth, alpha=-inf, beta=inf):
    if depth <= 0 or game.is_terminal(state):
        return game.evaluate(state), None
    depth -= 1
    is_max = game.to_move(state) == "MAX"
    best, move = (-inf if is_max else inf), None
    for m in game.actions(state):
        v, _ = alphabeta_cutoff(game, game.result(state, m), depth - 1, alpha, beta)
        if is_max and v > best:
            best, move, alpha = v, m, max(alpha, v)
        elif not is_max and v < best:
            best, move, beta = v, m, min(beta, v)
        if alpha >= beta:
            break
    return best, move
