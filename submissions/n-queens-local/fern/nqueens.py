# An invented student.
import random


def min_conflicts(n, fixed=(), max_steps=100):
    pinned = dict(fixed)
    cols, up, down = [0] * n, [0] * (2 * n), [0] * (2 * n)
    board = [pinned.get(r, random.randrange(n)) for r in range(n)]

    def mark(r, d):
        cols[board[r]] += d
        up[r + board[r]] += d
        down[r - board[r] + n] += d

    def hits(r, c):
        return cols[c] + up[r + c] + down[r - c + n]

    for r in range(n):
        mark(r, 1)
    for _ in range(max_steps):
        bad = [r for r in range(n) if r not in pinned and hits(r, board[r]) > 3]
        if not bad:
            return board
        r = random.choice(bad)
        mark(r, -1)
        board[r] = min(range(n), key=lambda c: (hits(r, c), random.random()))
        mark(r, 1)
    return None
