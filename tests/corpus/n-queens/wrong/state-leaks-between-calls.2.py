# tasks: solve count_solutions
class Queens:
    solutions = []

    def __init__(self, n, fixed):
        self.n, self.fixed = n, dict(fixed)
        self.place([])

    def place(self, cols):
        row = len(cols)
        if row == self.n:
            self.solutions.append(cols)
            return
        for col in [self.fixed[row]] if row in self.fixed else range(self.n):
            if not any(abs(col - c) in (0, row - r) for r, c in enumerate(cols)):
                self.place(cols + [col])


def solve(n, fixed=()):
    found = Queens(n, fixed).solutions
    return found[0] if found else None


def count_solutions(n, fixed=()):
    return len(Queens(n, fixed).solutions)
