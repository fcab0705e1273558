"""An invented student's searches."""

from math import inf

import othello


class Timeout(Exception):
    pass


def minimax(situation, steps):
    if steps == 0 or othello.is_over(situation):
        return othello.evaluate(situation), None
    choose = max
    replies = [(minimax(othello.play(situation, step), steps - 1)[0], step)
               for step in othello.legal_moves(situation)]
    return choose(replies, key=lambda pair: pair[0])


def search(situation, steps, alpha, beta, visited=None, time_left=None):
    if time_left and time_left() < 0.05:
        raise Timeout
    if steps == 0 or othello.is_over(situation):
        return othello.evaluate(situation), None
    key = situation, steps, alpha, beta
    if visited is not None and key in visited:
        return visited[key]
    darks_turn = situation[1] == othello.DARK
    possible = othello.legal_moves(situation)
    if visited is not None:
        possible.sort(key=lambda step: othello.evaluate(othello.play(situation, step)), reverse=darks_turn)
    record, answer = (-inf if darks_turn else inf), None
    for step in possible:
        worth, _ = search(othello.play(situation, step), steps - 1, alpha, beta, visited, time_left)
        if worth > record if darks_turn else worth < record:
            record, answer = worth, step
        if darks_turn:
            alpha = max(alpha, record)
        else:
            beta = min(beta, record)
        if alpha >= beta:
            break
    if visited is not None:
        visited[key] = record, answer
    return record, answer


def alphabeta(situation, steps):
    return search(situation, steps, -inf, inf)


def faster_alphabeta(situation, steps):
    return search(situation, steps, -inf, inf, {})


def best_move(situation, time_left):
    step, steps = othello.legal_moves(situation)[0], 1
    try:
        while True:
            _, step = search(situation, steps, -inf, inf, None, time_left)
            steps += 1
    except Timeout:
        return step


def choose_move(situation, time_left):
    raise NotImplementedError
