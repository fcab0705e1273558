# This student is invented.
# Always fills the row with the fewest squares left (the MRV heuristic from lecture).


def restrict(domains, row, col):
    return {
        r: [c for c in cols if c != col and abs(c - col) != abs(r - row)]
        for r, cols in domains.items()
        if r != row
    }


def assignments(domains):
    if not domains:
        yield {}
        return
    row = min(domains, key=lambda r: len(domains[r]))
    for col in domains[row]:
        for rest in assignments(restrict(domains, row, col)):
            yield {row: col, **rest}


def start(n, fixed):
    domains = {row: list(range(n)) for row in range(n)}
    domains.update({row: [col] for row, col in fixed})
    return domains


def solve(n, fixed=()):
    return next(assignments(start(n, fixed)), None)


def count_solutions(n, fixed=()):
    return sum(1 for _ in assignments(start(n, fixed)))
