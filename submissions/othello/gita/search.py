"""An invented student's searches."""

from math import inf

import othello


class Timeout(Exception):
    pass


def minimax(current, remaining):
    if remaining < 0 or othello.is_over(current):
        return othello.evaluate(current), None
    choose = max if current[1] == othello.DARK else min
    children = [(minimax(othello.play(current, candidate), remaining - 1)[0], candidate)
               for candidate in othello.legal_moves(current)]
    return choose(children, key=lambda pair: pair[0])


def search(current, remaining, alpha, beta, store=None, time_left=None):
    if time_left and time_left() < 0.05:
        raise Timeout
    if remaining == 0 or othello.is_over(current):
        return othello.evaluate(current), None
    key = current, remaining, alpha, beta
    if store is not None and key in store:
        return store[key]
    maximizing = current[1] == othello.DARK
    candidates = othello.legal_moves(current)
    if store is not None:
        candidates.sort(key=lambda candidate: othello.evaluate(othello.play(current, candidate)), reverse=maximizing)
    highest, chosen = (-inf if maximizing else inf), None
    for candidate in candidates:
        found, _ = search(othello.play(current, candidate), remaining - 1, alpha, beta, store, time_left)
        if found > highest if maximizing else found < highest:
            highest, chosen = found, candidate
        if maximizing:
            alpha = max(alpha, highest)
        else:
            beta = min(beta, highest)
        if alpha >= beta:
            break
    if store is not None:
        store[key] = highest, chosen
    return highest, chosen


def alphabeta(current, remaining):
    return search(current, remaining, -inf, inf)


def faster_alphabeta(current, remaining):
    return search(current, remaining, -inf, inf, {})


def best_move(current, time_left):
    candidate, remaining = othello.legal_moves(current)[0], 1
    try:
        while True:
            _, candidate = search(current, remaining, -inf, inf, None, time_left)
            remaining += 1
    except Timeout:
        return candidate


def edges(square):
    return 0 if square is None else (square[0] in (0, 5)) + (square[1] in (0, 5))


def choose_move(current, remaining):
    def danger(candidate):
        theirs = othello.legal_moves(othello.play(current, candidate))
        corners = sum(edges(square) == 2 for square in theirs)
        return len(theirs) + 15 * corners - 20 * (edges(candidate) == 2) - edges(candidate)

    return min(othello.legal_moves(current), key=danger)
