"""An invented student's searches."""

from math import inf

import othello


class Timeout(Exception):
    pass


def minimax(pos, levels):
    if levels == 0 or othello.is_over(pos):
        return othello.evaluate(pos), None
    choose = max if pos[1] == othello.DARK else min
    outcomes = [(minimax(othello.play(pos, mv), levels - 1)[0], mv)
               for mv in othello.legal_moves(pos)]
    return choose(outcomes, key=lambda pair: pair[0])


def search(pos, levels, alpha, beta, known=None, time_left=None):
    if time_left and time_left() < 0.05:
        raise Timeout
    if levels == 0 or othello.is_over(pos):
        return othello.evaluate(pos), None
    key = pos, levels, alpha, beta
    if known is not None and key in known:
        return known[key]
    max_turn = pos[1] == othello.DARK
    legal = othello.legal_moves(pos)
    if known is not None:
        legal.sort(key=lambda mv: othello.evaluate(othello.play(pos, mv)), reverse=max_turn)
    best_score, best_mv = (-inf if max_turn else inf), None
    for mv in legal:
        result, _ = search(othello.play(pos, mv), levels - 1, alpha, beta, known, time_left)
        if result > best_score if max_turn else result < best_score:
            best_score, best_mv = result, mv
        if max_turn:
            alpha = max(alpha, best_score)
        else:
            beta = min(beta, best_score)
        if alpha >= beta:
            break
    if known is not None:
        known[key] = best_score, best_mv
    return best_score, best_mv


def alphabeta(pos, levels):
    return search(pos, levels, -inf, inf)


def faster_alphabeta(pos, levels):
    return search(pos, levels, -inf, inf, {})


def best_move(pos, time_left):
    mv, levels = othello.legal_moves(pos)[0], 1
    try:
        while True:
            if time_left() < 0.05:
                raise Timeout
            _, mv = search(pos, levels, -inf, inf)
            levels += 1
    except Timeout:
        return mv


def choose_move(pos, time_left):
    return minimax(pos, 8)[1]
