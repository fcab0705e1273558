# tasks: solve count_solutions
def every(n, fixed):
    partial = [[]]
    for row in range(n):
        choices = [c for r, c in fixed if r == row] or range(n)
        partial = [p + [c] for p in partial for c in choices
                   if all(abs(c - q) not in (0, row - i) for i, q in enumerate(p))]
    return partial


def solve(n, fixed=()):
    boards = every(n, fixed)
    print(boards[0] if boards else None)


def count_solutions(n, fixed=()):
    print(len(every(n, fixed)))
