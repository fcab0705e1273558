"""An invented student's searches."""

from math import inf

import othello


class Timeout(Exception):
    pass


def minimax(position, plies):
    if plies == 0 or othello.is_over(position):
        return othello.evaluate(position), None
    choose = max if position[1] == othello.DARK else min
    results = [(minimax(othello.play(position, square), plies - 1)[0], square)
               for square in othello.legal_moves(position)]
    return choose(results, key=lambda pair: pair[0])


def search(position, plies, alpha, beta, seen=None, time_left=None):
    if time_left and time_left() < 0.05:
        raise Timeout
    if plies == 0 or othello.is_over(position):
        return othello.evaluate(position), None
    key = position, plies, alpha, beta
    if seen is not None and key in seen:
        return seen[key]
    is_dark = position[1] == othello.DARK
    squares = othello.legal_moves(position)
    if seen is not None:
        squares.sort(key=lambda square: othello.evaluate(othello.play(position, square)), reverse=is_dark)
    top, pick = (-inf if is_dark else inf), None
    for square in squares:
        score, _ = search(othello.play(position, square), plies - 1, alpha, beta, seen, time_left)
        if score > top if is_dark else score < top:
            top, pick = score, square
        if is_dark:
            alpha = max(alpha, top)
        else:
            beta = min(beta, top)
        if is_dark and alpha >= beta:
            break
    if seen is not None:
        seen[key] = top, pick
    return top, pick


def alphabeta(position, plies):
    return search(position, plies, -inf, inf)


def faster_alphabeta(position, plies):
    return search(position, plies, -inf, inf, {})


def best_move(position, time_left):
    square, plies = othello.legal_moves(position)[0], 1
    try:
        while True:
            _, square = search(position, plies, -inf, inf, None, time_left)
            plies += 1
    except Timeout:
        return square


def choose_move(position, time_left):
    return alphabeta(position, 2)
