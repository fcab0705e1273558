# tasks: alphabeta_cutoff
import sys


def alphabeta_cutoff(game, state, depth, a=-sys.maxsize, b=sys.maxsize, k=1):
    if depth <= 0:
        return k * game.evaluate(state), None
    move = None
    for m in game.actions(state):
        v = -alphabeta_cutoff(game, game.result(state, m), depth - 1, -b, -a, -k)[0]
        if v > a:
            a, move = v, m
            if a >= b:
                break
    return a, move
