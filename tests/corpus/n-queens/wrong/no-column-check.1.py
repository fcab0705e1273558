# tasks: solve
def solve(n, fixed=()):
    queens = list(fixed)
    empty = [r for r in range(n) if r not in dict(queens)]
    if not empty:
        return sorted(queens)
    row = empty[0]
    for col in range(n):
        if not any(r == row or abs(r - row) == abs(c - col) for r, c in queens):
            done = solve(n, queens + [(row, col)])
            if done:
                return done
    return None
