# tasks: count_solutions
def count_solutions(n, fixed=()):
    def f(rows, cols, sums):
        if not rows:
            return 1
        return sum(f(rows[1:], cols - {c}, sums | {rows[0] + c}) for c in cols if rows[0] + c not in sums)

    return f([r for r in range(n) if r not in dict(fixed)], set(range(n)) - {c for _, c in fixed}, {r + c for r, c in fixed})
