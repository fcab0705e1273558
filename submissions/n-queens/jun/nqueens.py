# This student is invented.
"""N-Queens. The rules are in handout.md."""


def solve(n, fixed=()):
    """Return a list of each row's column that keeps the fixed queens, or None."""
    must = dict(fixed)
    stack = [[]]
    while stack:
        partial = stack.pop()
        row = len(partial)
        if row == n:
            return partial
        for col in range(n):
            if row in must and must[row] != col:
                continue
            if all(abs(col - c) not in (0, row - r) for r, c in enumerate(partial)):
                stack.append(partial + [col])
    return None


def count_solutions(n, fixed=()):
    """Return how many full boards keep the fixed queens."""
    raise NotImplementedError
