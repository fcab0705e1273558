# tasks: alphabeta
from math import inf


def alphabeta(game, state, a=-inf, b=inf, s=1):
    if game.is_terminal(state):
        return s * game.utility(state), None
    scored = []
    for m in game.actions(state):
        scored.append((-alphabeta(game, game.result(state, m), b, a, -s)[0], m))
        a = max(a, scored[-1][0])
        if a >= b:
            break
    return max(scored, key=lambda x: x[0])
