# This student is invented.
import random
from functools import cache

X, O, EMPTY = "X", "O", None
TRIPLES = [slice(0, 3), slice(3, 6), slice(6, 9), slice(0, 9, 3), slice(1, 9, 3), slice(2, 9, 3),
           slice(0, 9, 4), slice(2, 7, 2)]


class IllegalMove(Exception):
    pass


def flat(board):
    return tuple(board[0] + board[1] + board[2])


@cache
def won(cells):
    for mark in (X, O):
        if any(cells[triple] == (mark,) * 3 for triple in TRIPLES):
            return mark


def initial_state():
    return [[EMPTY] * 3 for _ in range(3)]


def player(board):
    return (O, X)[flat(board).count(EMPTY) % 2]


def actions(board):
    if terminal(board):
        return None
    return frozenset(divmod(k, 3) for k, cell in enumerate(flat(board)) if cell is EMPTY)


def result(board, action):
    if action not in actions(board):
        raise IllegalMove(action)
    i, j = action
    changed = board[i][:j] + [player(board)] + board[i][j + 1:]
    return board[:i] + [changed] + board[i + 1:]


def winner(board):
    return won(flat(board))


def terminal(board):
    return bool(winner(board)) or EMPTY not in flat(board)


def utility(board):
    return (winner(board) == X) - (winner(board) == O)


@cache
def scores(cells):
    """What each move is worth to the player who makes it."""
    mark = (O, X)[cells.count(EMPTY) % 2]
    table = {}
    for k, cell in enumerate(cells):
        if cell is EMPTY:
            after = cells[:k] + (mark,) + cells[k + 1:]
            table[k] = 1 if won(after) else -max(scores(after).values(), default=0)
    return table


def minimax(board):
    if board == initial_state():
        return (1, 1)
    if not terminal(board):
        table = scores(flat(board))
        return divmod(random.choice([k for k in table if table[k] == max(table.values())]), 3)
