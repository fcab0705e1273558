# This student is invented.
"""N-Queens. The rules are in handout.md."""


def solve(n, fixed=()):
    """Return a list of each row's column that keeps the fixed queens, or None."""
    raise NotImplementedError


def count_solutions(n, fixed=()):
    """Return how many full boards keep the fixed queens."""
    raise NotImplementedError
