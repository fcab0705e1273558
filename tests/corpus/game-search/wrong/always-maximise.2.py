# tasks: alphabeta
import math


def alphabeta(game, state):
    def recurse(s, alpha, beta):
        if game.is_terminal(s):
            return game.utility(s), None
        is_max = game.to_move(state) == "MAX"
        best, pick = (-math.inf if is_max else math.inf), None
        for m in game.actions(s):
            v, _ = recurse(game.result(s, m), alpha, beta)
            if is_max and v > best:
                best, pick, alpha = v, m, max(alpha, v)
            elif not is_max and v < best:
                best, pick, beta = v, m, min(beta, v)
            if alpha >= beta:
                break
        return best, pick

    return recurse(state, -math.inf, math.inf)
