# tasks: alphabeta alphabeta_cutoff
import sys


def search(game, s, d, lo, hi, k):
    if d == 0 or game.is_terminal(s):
        return k * game.evaluate(s), None
    v = mv = None
    for m in game.actions(s):
        w = -search(game, game.result(s, m), d - 1, -hi, -lo, -k)[0]
        if v is None or w > v:
            v, mv = w, m
        if v >= hi:
            break
        lo = max(lo, v)
    return v, mv


def alphabeta_cutoff(game, state, depth):
    return search(game, state, depth, sys.float_info.min, sys.float_info.max, 1)


def alphabeta(game, state):
    return alphabeta_cutoff(game, state, -1)
