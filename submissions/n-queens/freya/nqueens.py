# This student is invented.
def completions(n, queens):
    rows = {r for r, c in queens}
    if len(rows) == n:
        yield queens
        return
    row = next(r for r in range(n) if r not in rows)
    attacked = {c + step * (row - r) for r, c in queens for step in (-1, 0, 1)}
    for col in range(n):
        if col not in attacked:
            yield from completions(n, queens + [(row, col)])


def solve(n, fixed=()):
    for queens in completions(n, list(fixed)):
        return ["." * c + "Q" + "." * (n - c - 1) for r, c in sorted(queens)]
    return None


def count_solutions(n, fixed=()):
    return len(list(completions(n, list(fixed))))


size = int(input("How many queens? "))
print("\n".join(solve(size) or ["No solution"]))
print(count_solutions(size), "solutions in all")
