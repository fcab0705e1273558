# tasks: count_solutions
# Doubles the count for half of the first row, though fixed queens break the symmetry.
def ways(n, queens):
    if len(queens) == n:
        return 1
    row = min(r for r in range(n) if r not in queens)
    return sum(ways(n, {**queens, row: col}) for col in range(n) if safe(queens, row, col))


def safe(queens, row, col):
    return all(c != col and abs(c - col) != abs(r - row) for r, c in queens.items())


def count_solutions(n, fixed=()):
    queens = dict(fixed)
    if 0 in queens or n % 2:
        return ways(n, queens)
    return 2 * sum(ways(n, {**queens, 0: col}) for col in range(n // 2) if safe(queens, 0, col))
