def queens(n, rows, given):
    if rows == 0:
        return iter([()])
    return (
        rest + (c,)
        for rest in queens(n, rows - 1, given)
        for c in given.get(rows - 1, range(n))
        if not any(abs(c - q) in (0, len(rest) - i) for i, q in enumerate(rest))
    )


def solve(n, fixed=()):
    return next(queens(n, n, {r: [c] for r, c in fixed}), None)


def count_solutions(n, fixed=()):
    return sum(1 for _ in queens(n, n, {r: [c] for r, c in fixed}))
