# This student is invented.
def layers(n, fixed):
    """Breadth first: every way to fill the free rows, one row at a time."""
    partials = [tuple(fixed)]
    for row in sorted(set(range(n)) - {r for r, _ in fixed}):
        partials = [
            queens + ((row, col),)
            for queens in partials
            for col in set(range(n)) - {c + k * (row - r) for r, c in queens for k in (-1, 0, 1)}
        ]
    return partials


def solve(n, fixed=()):
    full = layers(n, fixed)
    return sorted(full[0]) if full else []


def count_solutions(n, fixed=()):
    return len(layers(n, fixed))
