# tasks: alphabeta_cutoff
import math


def cutoff_search(game, s, d, window):
    if d == 0 or game.is_terminal(s):
        return game.evaluate(s), None
    window = list(window)
    side = 0 if game.to_move(s) == "MAX" else 1
    move = None
    for m in game.actions(s):
        v = cutoff_search(game, game.result(s, m), d - 1, window)[0]
        if v < window[1] if side else v > window[0]:
            window[side], move = v, m
        if window[0] >= window[1]:
            break
    return window[side], move


def alphabeta_cutoff(game, state, depth):
    value, move = cutoff_search(game, state, depth, [-math.inf, math.inf])
    return move
