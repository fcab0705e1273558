"""N-Queens by local search. The rules are in handout.md."""


def min_conflicts(n, fixed=()):
    """Return a list of each row's column that keeps the fixed queens, or None to give up."""
    raise NotImplementedError
