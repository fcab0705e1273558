# tasks: alphabeta
import sys


def below(game, s, a, b, k):
    if game.is_terminal(s):
        return k * game.utility(s)
    for m in game.actions(s):
        t = -below(game, game.result(s, m), -b, -a, -k)
        if t > b:
            return b
        a = t if t > a else a
    return a


def alphabeta(game, state):
    def key(m):
        return -below(game, game.result(state, m), -sys.maxsize, sys.maxsize, -1)

    move = max(game.actions(state), key=key)
    return key(move), move
