# tasks: alphabeta_cutoff
import random


def down(game, s, d, a, b, k):
    if d == 0 or game.is_terminal(s):
        return k * game.evaluate(s)
    v = -1e20
    for m in game.actions(s):
        v = max(v, -down(game, game.result(s, m), d - 1, -b, -max(a, v), -k))
        if v >= b:
            break
    return v


def alphabeta_cutoff(game, state, depth):
    top, equal = -1e20, []
    for m in game.actions(state):
        v = -down(game, game.result(state, m), depth - 1, -1e20, -top, -1)
        if v > top:
            top, equal = v, [m]
        elif v == top:
            equal.append(m)
    return top, random.choice(equal)
