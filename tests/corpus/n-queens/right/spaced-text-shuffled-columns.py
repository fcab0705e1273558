import random


def extend(n, queens):
    if len(queens) == n:
        yield queens
        return
    row = min(r for r in range(n) if r not in queens)
    for col in random.sample(range(n), n):
        if all(abs(col - c) not in (0, abs(row - r)) for r, c in queens.items()):
            yield from extend(n, {**queens, row: col})


def solve(n, fixed=()):
    for queens in extend(n, dict(fixed)):
        rows = [" ".join("Q" if queens[r] == c else "." for c in range(n)) for r in range(n)]
        print("\n".join(rows))
        return rows


def count_solutions(n, fixed=()):
    return sum(1 for _ in extend(n, dict(fixed)))
