# tasks: alphabeta
from math import inf


def negamax(game, s, alpha, beta, who):
    if game.is_terminal(s):
        return who * game.utility(s)
    best = -inf
    for m in game.actions(s):
        best = max(best, -negamax(game, game.result(s, m), -beta, -max(alpha, best), -who))
        if best > beta:
            break
    return best


def alphabeta(game, state):
    return max((-negamax(game, game.result(state, m), -inf, inf, -1), m) for m in game.actions(state))
