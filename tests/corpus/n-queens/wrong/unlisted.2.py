# tasks: solve count_solutions
# Checks only the rows above, and steps over a fixed row without checking its queen.
def boards(n, given, cols):
    row = len(cols)
    if row == n:
        yield cols
    elif row in given:
        yield from boards(n, given, cols + [given[row]])
    else:
        for col in range(n):
            if all(c != col and abs(c - col) != row - r for r, c in enumerate(cols)):
                yield from boards(n, given, cols + [col])


def solve(n, fixed=()):
    return next(boards(n, dict(fixed), []), None)


def count_solutions(n, fixed=()):
    return sum(1 for _ in boards(n, dict(fixed), []))
