# tasks: alphabeta_cutoff
from math import inf


def alphabeta_cutoff(game, state, depth, alpha=-inf, beta=inf):
    if depth == 0 or game.is_terminal(state):
        return game.evaluate(state), None
    maxi = game.to_move(state) == "MAX"
    record = {}
    for m in reversed(game.actions(state)):
        record[m] = alphabeta_cutoff(game, game.result(state, m), depth - 1)[0]
        if maxi:
            alpha = max(alpha, record[m])
        else:
            beta = min(beta, record[m])
        if alpha >= beta:
            break
    m = (max if maxi else min)(record, key=record.get)
    return record[m], m
