# tasks: alphabeta
import math


def alphabeta(game, state, alpha=-math.inf, beta=math.inf):
    if game.is_terminal(state):
        return game.utility(state), None
    if game.to_move(state) == "MAX":
        best = (-math.inf, None)
        for m in game.actions(state):
            v = alphabeta(game, game.result(state, m), alpha, beta)[0]
            if v > best[0]:
                best = (v, m)
            if best[0] >= alpha:
                return best
            alpha = max(alpha, best[0])
        return best
    best = (math.inf, None)
    for m in game.actions(state):
        v = alphabeta(game, game.result(state, m), alpha, beta)[0]
        if v < best[0]:
            best = (v, m)
        if best[0] <= beta:
            return best
        beta = min(beta, best[0])
    return best
