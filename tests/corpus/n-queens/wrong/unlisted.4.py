# tasks: solve count_solutions
# Believes that no board smaller than 4 has a solution.
def boards(n, queens):
    if n < 4:
        return
    if len(queens) == n:
        yield queens
        return
    row = min(r for r in range(n) if r not in queens)
    for col in range(n):
        if all(c != col and abs(c - col) != abs(r - row) for r, c in queens.items()):
            yield from boards(n, {**queens, row: col})


def solve(n, fixed=()):
    return next(boards(n, dict(fixed)), None)


def count_solutions(n, fixed=()):
    return len(list(boards(n, dict(fixed))))
