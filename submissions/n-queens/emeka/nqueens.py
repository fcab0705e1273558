# This student is invented.
def ok(queens, row, col):
    return all(col != c and abs(row - r) != abs(col - c) for r, c in queens.items())


def solve(n, fixed=()):
    queens = dict(fixed)
    for row in range(n):
        if row in queens:
            continue
        for col in range(n):
            if ok(queens, row, col):
                queens[row] = col
                break
        else:
            return None  # nowhere to go, so there is no solution
    return [queens[row] for row in range(n)]


def count_solutions(n, fixed=()):
    queens = dict(fixed)
    if len(queens) == n:
        return 1
    row = min(set(range(n)) - set(queens))
    return sum(count_solutions(n, (*fixed, (row, col))) for col in range(n) if ok(queens, row, col))
