# tasks: alphabeta
from collections import namedtuple

Pick = namedtuple("Pick", ["move", "value"])


def alphabeta(game, state, a=float("-inf"), b=float("inf")):
    if game.is_terminal(state):
        return Pick(None, game.utility(state))
    up, chosen = game.to_move(state) == "MAX", None
    for m in game.actions(state)[::-1]:
        v = alphabeta(game, game.result(state, m), a, b).value
        if up and v > a:
            a, chosen = v, m
        if not up and v < b:
            b, chosen = v, m
        if a >= b:
            break
    return Pick(chosen, a if up else b)
