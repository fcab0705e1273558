"""An invented student's searches."""

from math import inf

import othello


class Timeout(Exception):
    pass


def minimax(node, limit):
    if limit == 0 or othello.is_over(node):
        return othello.evaluate(node), None
    choose = max if node[1] == othello.DARK else min
    scored = [(minimax(othello.play(node, action), limit - 1)[0], action)
               for action in othello.legal_moves(node)]
    return choose(scored, key=lambda pair: pair[0])


def search(node, limit, alpha, beta, memo=None, time_left=None):
    if time_left and time_left() < 0.05:
        raise Timeout
    if limit == 0 or othello.is_over(node):
        return othello.evaluate(node), None
    key = node, limit, alpha, beta
    if memo is not None and key in memo:
        return memo[key]
    dark_to_move = node[1] == othello.DARK
    actions = othello.legal_moves(node)
    if memo is not None:
        actions.sort(key=lambda action: othello.evaluate(othello.play(node, action)), reverse=dark_to_move)
    best_value, best_action = (-inf if dark_to_move else inf), None
    for action in actions:
        child_value, _ = search(othello.play(node, action), limit - 1, alpha, beta, memo, time_left)
        if child_value > best_value if dark_to_move else child_value < best_value:
            best_value, best_action = child_value, action
        if dark_to_move:
            alpha = max(alpha, best_value)
        else:
            beta = min(beta, best_value)
        if alpha >= beta:
            break
    if memo is not None:
        memo[node] = best_value, best_action
    return best_value, best_action


def alphabeta(node, limit):
    return search(node, limit, -inf, inf)


def faster_alphabeta(node, limit):
    return search(node, limit, -inf, inf, {})


def best_move(node, time_left):
    action, limit = othello.legal_moves(node)[0], 1
    try:
        while True:
            _, action = search(node, limit, -inf, inf, None, time_left)
            limit += 1
    except Timeout:
        return action


def choose_move(node, time_left):
    # Forgets that a player may have to pass.
    return max(othello.legal_moves(node), key=lambda action: abs(action[0] - 2.5) + abs(action[1] - 2.5))
