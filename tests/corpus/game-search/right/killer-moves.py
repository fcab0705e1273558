# Moves differ from state to state, so a killer is remembered by its place in the list.
from math import inf


def alphabeta_cutoff(game, state, depth):
    killers = {}

    def visit(s, ply, alpha, beta):
        if ply == depth or game.is_terminal(s):
            return game.evaluate(s), None
        maximise = game.to_move(s) == "MAX"
        best, choice = (-inf if maximise else inf), None
        for i, m in sorted(enumerate(game.actions(s)), key=lambda im: im[0] != killers.get(ply)):
            v, _ = visit(game.result(s, m), ply + 1, alpha, beta)
            if maximise and v > best:
                best, choice, alpha = v, m, max(alpha, v)
            elif not maximise and v < best:
                best, choice, beta = v, m, min(beta, v)
            if alpha >= beta:
                killers[ply] = i
                break
        return best, choice

    return visit(state, 0, -inf, inf)


def alphabeta(game, state):
    return alphabeta_cutoff(game, state, inf)


def minimax(game, state):
    return alphabeta_cutoff(game, state, inf)
