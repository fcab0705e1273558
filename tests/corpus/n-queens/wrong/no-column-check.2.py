# tasks: solve count_solutions
def boards(n, fixed):
    want = dict(fixed)

    def go(row, ld, rd, cols):
        if row == n:
            yield cols
            return
        for c in range(n):
            bit = 1 << c
            if want.get(row, c) == c and not bit & (ld | rd):
                yield from go(row + 1, (ld | bit) << 1, (rd | bit) >> 1, cols + [c])

    return go(0, 0, 0, [])


def solve(n, fixed=()):
    return next(boards(n, fixed), None)


def count_solutions(n, fixed=()):
    return sum(1 for _ in boards(n, fixed))
