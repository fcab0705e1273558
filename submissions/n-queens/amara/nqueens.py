# This student is invented.
"""Backtracking, one row at a time."""


def boards(n, fixed):
    given = dict(fixed)
    board = []

    def extend():
        row = len(board)
        if row == n:
            yield list(board)
            return
        for col in [given[row]] if row in given else range(n):
            if all(c != col and abs(c - col) != row - r for r, c in enumerate(board)):
                board.append(col)
                yield from extend()
                board.pop()

    return extend()


def solve(n, fixed=()):
    return next(boards(n, fixed), None)


def count_solutions(n, fixed=()):
    return sum(1 for _ in boards(n, fixed))
