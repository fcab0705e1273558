# tasks: solve
from itertools import combinations


def cost(board):
    return sum(abs(board[i] - board[j]) in (0, j - i) for i, j in combinations(range(len(board)), 2))


def solve(n, fixed=()):
    """Steepest-ascent hill climbing."""
    given = dict(fixed)
    current = [given.get(r, 0) for r in range(n)]
    while True:
        neighbours = [current[:r] + [c] + current[r + 1:] for r in range(n) if r not in given for c in range(n)]
        best = min(neighbours, key=cost, default=current)
        if cost(best) >= cost(current):
            return current
        current = best
