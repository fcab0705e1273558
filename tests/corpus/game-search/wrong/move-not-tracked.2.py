# tasks: alphabeta alphabeta_cutoff
import sys


def search(g, s, depth, lo, hi, sign):
    if depth == 0 or g.is_terminal(s):
        return sign * g.evaluate(s), None
    best = -sys.maxsize
    for a in g.actions(s):
        v = -search(g, g.result(s, a), depth - 1, -hi, -lo, -sign)[0]
        if v > best:
            best = v
        best_action = a
        lo = max(lo, best)
        if lo > hi:
            break
    return best, best_action


def alphabeta(game, state):
    return search(game, state, -1, -sys.maxsize, sys.maxsize, 1)


def alphabeta_cutoff(game, state, depth):
    return search(game, state, depth, -sys.maxsize, sys.maxsize, 1)
