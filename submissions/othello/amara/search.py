"""An invented student's searches."""

from math import inf

import othello


class Timeout(Exception):
    pass


def minimax(state, depth):
    if depth == 0 or othello.is_over(state):
        return othello.evaluate(state), None
    choose = max if state[1] == othello.DARK else min
    options = [(minimax(othello.play(state, move), depth - 1)[0], move)
               for move in othello.legal_moves(state)]
    return choose(options, key=lambda pair: pair[0])


def search(state, depth, alpha, beta, table=None, time_left=None):
    if time_left and time_left() < 0.05:
        raise Timeout
    if depth == 0 or othello.is_over(state):
        return othello.evaluate(state), None
    key = state, depth, alpha, beta
    if table is not None and key in table:
        return table[key]
    maximising = state[1] == othello.DARK
    moves = othello.legal_moves(state)
    if table is not None:
        moves.sort(key=lambda move: othello.evaluate(othello.play(state, move)), reverse=maximising)
    best, choice = (-inf if maximising else inf), None
    for move in moves:
        value, _ = search(othello.play(state, move), depth - 1, alpha, beta, table, time_left)
        if value > best if maximising else value < best:
            best, choice = value, move
        if maximising:
            alpha = max(alpha, best)
        else:
            beta = min(beta, best)
        if alpha >= beta:
            break
    if table is not None:
        table[key] = best, choice
    return best, choice


def alphabeta(state, depth):
    return search(state, depth, -inf, inf)


def faster_alphabeta(state, depth):
    return search(state, depth, -inf, inf, {})


def best_move(state, time_left):
    move, depth = othello.legal_moves(state)[0], 1
    try:
        while True:
            _, move = search(state, depth, -inf, inf, None, time_left)
            depth += 1
    except Timeout:
        return move


CORNERS = [(0, 0), (0, 5), (5, 0), (5, 5)]


def promise(state, me):
    lead = othello.evaluate(state) * (1 if me == othello.DARK else -1)
    if othello.is_over(state):
        return 1000 * lead
    owners = [state[0][row][column] for row, column in CORNERS]
    return lead + 25 * (owners.count(me) - owners.count(othello.opponent(me)))


def choose_move(state, time_left):
    def after_the_best_reply(move):
        child = othello.play(state, move)
        replies = othello.legal_moves(child)
        ends = [othello.play(child, reply) for reply in replies] or [child]
        return min(promise(end, state[1]) for end in ends) - 3 * len(replies)

    return max(othello.legal_moves(state), key=after_the_best_reply)
