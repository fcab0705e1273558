# tasks: solve
def solve(n, fixed=()):
    placed = dict(fixed)
    for row in range(n):
        if row not in placed:
            free = [c for c in range(n) if all(abs(c - q) not in (0, abs(row - r)) for r, q in placed.items())]
            if not free:
                return None
            placed[row] = free[0]
    return placed
