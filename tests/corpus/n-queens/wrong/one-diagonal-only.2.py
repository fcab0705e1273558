# tasks: solve count_solutions
def extend(n, must, qs):
    row = len(qs)
    if row == n:
        yield qs
        return
    for col in [must[row]] if row in must else range(n):
        if all(c != col and row - r != col - c for r, c in enumerate(qs)):
            yield from extend(n, must, qs + [col])


def solve(n, fixed=()):
    return next(extend(n, dict(fixed), []), None)


def count_solutions(n, fixed=()):
    return sum(1 for _ in extend(n, dict(fixed), []))
