# tasks: solve
import random


def solve(n, fixed=()):
    """Min-conflicts."""
    given = dict(fixed)
    board = [given.get(r, random.randrange(n)) for r in range(n)]

    def conflicts(row, col):
        return sum(r != row and (c == col or abs(c - col) == abs(r - row)) for r, c in enumerate(board))

    for _ in range(100):
        bad = [r for r in range(n) if r not in given and conflicts(r, board[r])]
        if not bad:
            break
        row = random.choice(bad)
        board[row] = min(range(n), key=lambda c: (conflicts(row, c), random.random()))
    return board
