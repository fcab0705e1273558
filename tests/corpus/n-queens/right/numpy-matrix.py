import numpy as np


def free(board, r, c):
    n = len(board)
    return not (
        board[:, c].any() or board.diagonal(c - r).any() or np.fliplr(board).diagonal(n - 1 - c - r).any()
    )


def search(board):
    empty = np.flatnonzero(board.sum(axis=1) == 0)
    if empty.size == 0:
        yield board.copy()
        return
    r = empty[0]
    for c in range(len(board)):
        if free(board, r, c):
            board[r, c] = 1
            yield from search(board)
            board[r, c] = 0


def setup(n, fixed):
    board = np.zeros((n, n))
    for square in fixed:
        board[square] = 1
    return board


def solve(n, fixed=()):
    return next(search(setup(n, fixed)), None)


def count_solutions(n, fixed=()):
    return np.sum([1 for _ in search(setup(n, fixed))], dtype=int)
