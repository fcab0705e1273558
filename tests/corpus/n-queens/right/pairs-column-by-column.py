def fill(n, placed, col):
    if col == n:
        yield placed
    elif any(c == col for _, c in placed):
        yield from fill(n, placed, col + 1)
    else:
        for row in range(n):
            if all(r != row and abs(r - row) != abs(c - col) for r, c in placed):
                yield from fill(n, placed + [(row, col)], col + 1)


def solve(n, fixed=()):
    for placed in fill(n, list(fixed), 0):
        return placed
    return []


def count_solutions(n, fixed=()):
    return len(list(fill(n, list(fixed), 0)))
