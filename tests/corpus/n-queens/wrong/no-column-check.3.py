# tasks: count_solutions
class Counter:
    def __init__(self, n, fixed):
        self.n, self.rows = n, dict(fixed)
        self.up, self.down = [False] * (2 * n), [False] * (2 * n)
        for r, c in fixed:
            self.mark(r, c, True)

    def mark(self, r, c, on):
        self.up[r + c] = self.down[r - c + self.n] = on

    def count(self, r=0):
        if r == self.n:
            return 1
        if r in self.rows:
            return self.count(r + 1)
        total = 0
        for c in range(self.n):
            if not self.up[r + c] and not self.down[r - c + self.n]:
                self.mark(r, c, True)
                total += self.count(r + 1)
                self.mark(r, c, False)
        return total


def count_solutions(n, fixed=()):
    return Counter(n, fixed).count()
