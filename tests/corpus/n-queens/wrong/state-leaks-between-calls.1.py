# tasks: count_solutions
def gather(n, queens, solutions=[]):
    if len(queens) == n:
        solutions.append(queens)
        return solutions
    row = min(r for r in range(n) if r not in queens)
    for col in range(n):
        if all(c != col and abs(c - col) != abs(r - row) for r, c in queens.items()):
            gather(n, {**queens, row: col}, solutions)
    return solutions


def count_solutions(n, fixed=()):
    return len(gather(n, dict(fixed)))
