# tasks: alphabeta_cutoff
import math


def alphabeta(game, state, alpha=-math.inf, beta=math.inf):
    if game.is_terminal(state):
        return game.utility(state), None
    options = []
    for m in game.actions(state):
        options.append((alphabeta(game, game.result(state, m), alpha, beta)[0], m))
        if game.to_move(state) == "MAX":
            best = max(options, key=lambda o: o[0])
            alpha = max(alpha, best[0])
        else:
            best = min(options, key=lambda o: o[0])
            beta = min(beta, best[0])
        if alpha > beta:
            break
    return best


def alphabeta_cutoff(game, state, depth):
    if depth == 0:
        return game.evaluate(state), None
    return alphabeta(game, state)
