# tasks: alphabeta_cutoff
from math import inf


def alphabeta_cutoff(game, state, depth):
    def f(s, d, alpha, beta):
        if d == 0 or game.is_terminal(s):
            return round(game.evaluate(s), 2), None  # avoids floating point errors
        mine, move = game.to_move(s) == "MAX", None
        for a in game.actions(s):
            v = f(game.result(s, a), d - 1, alpha, beta)[0]
            if mine and v > alpha:
                alpha, move = v, a
            elif not mine and v < beta:
                beta, move = v, a
            if alpha >= beta:
                break
        return (alpha if mine else beta), move

    return f(state, depth, -inf, inf)
