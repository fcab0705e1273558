"""An invented student's searches."""

from math import inf

import othello


class Timeout(Exception):
    pass


def minimax(s, d):
    if d == 0 or othello.is_over(s):
        return othello.evaluate(s), None
    choose = max if s[1] == othello.DARK else min
    pairs = [(minimax(othello.play(s, m), d - 1)[0], m)
               for m in othello.legal_moves(s)]
    return choose(pairs, key=lambda pair: pair[0])


def search(s, d, alpha, beta, cache=None, time_left=None):
    if time_left and time_left() < 0.05:
        raise Timeout
    if d == 0 or othello.is_over(s):
        return othello.evaluate(s), None
    key = s, d, alpha, beta
    if cache is not None and key in cache:
        return cache[key]
    is_max = s[1] == othello.DARK
    ms = othello.legal_moves(s)
    if cache is not None:
        ms.sort(key=lambda m: othello.evaluate(othello.play(s, m)), reverse=not is_max)
    v, best_m = (-inf if is_max else inf), None
    for m in ms:
        v2, _ = search(othello.play(s, m), d - 1, alpha, beta, cache, time_left)
        if v2 > v if is_max else v2 < v:
            v, best_m = v2, m
        if is_max:
            alpha = max(alpha, v)
        else:
            beta = min(beta, v)
        if alpha >= beta:
            break
    if cache is not None:
        cache[key] = v, best_m
    return v, best_m


def alphabeta(s, d):
    return search(s, d, -inf, inf)


def faster_alphabeta(s, d):
    return search(s, d, -inf, inf, {})


def best_move(s, time_left):
    m, d = othello.legal_moves(s)[0], 1
    try:
        while True:
            _, m = search(s, d, -inf, inf, None, time_left)
            d += 1
    except Timeout:
        return m


def choose_move(s, time_left):
    return othello.legal_moves(s)[0]
