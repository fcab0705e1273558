# tasks: solve count_solutions
def safe(queens, row, col):
    return not any(c == col or r + c == row + col or r - c == row - col for r, c in queens)


def backtrack(n, queens, row):
    if row == n:
        return [[c for _, c in sorted(queens)]]
    if any(r == row for r, _ in queens):
        return backtrack(n, queens, row + 1)
    for col in range(n):
        if safe(queens, row, col):
            return backtrack(n, queens + [(row, col)], row + 1)
    return []


def solve(n, fixed=()):
    found = backtrack(n, list(fixed), 0)
    return found[0] if found else None


def count_solutions(n, fixed=()):
    return len(backtrack(n, list(fixed), 0))
