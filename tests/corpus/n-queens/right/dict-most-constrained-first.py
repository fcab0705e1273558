class CSP:
    def __init__(self, n, fixed):
        self.n = n
        self.assignment = dict(fixed)

    def legal(self, row):
        bad = {c + k * (row - r) for r, c in self.assignment.items() for k in (-1, 0, 1)}
        return [c for c in range(self.n) if c not in bad]

    def backtrack(self):
        options = {r: self.legal(r) for r in range(self.n) if r not in self.assignment}
        if not options:
            yield dict(self.assignment)
            return
        row = min(options, key=lambda r: len(options[r]))
        for col in options[row]:
            self.assignment[row] = col
            yield from self.backtrack()
            del self.assignment[row]


def solve(n, fixed=()):
    return next(CSP(n, fixed).backtrack(), None)


def count_solutions(n, fixed=()):
    return sum(1 for _ in CSP(n, fixed).backtrack())
