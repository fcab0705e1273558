# This student is invented.
def find_all(n, fixed):
    cols = {c for r, c in fixed}
    down = {r - c for r, c in fixed}
    up = {r + c for r, c in fixed}
    board = dict(fixed)
    rows = [r for r in range(n) if r not in board]
    found = []

    def step(i):
        if i == len(rows):
            found.append([board[r] for r in range(n)])
            return
        r = rows[i]
        for c in range(n):
            if c in cols or r - c in down or r + c in up:
                continue
            board[r] = c
            cols.add(c), down.add(r - c), up.add(r + c)
            step(i + 1)
            cols.remove(c), down.remove(r - c), up.remove(r + c)

    step(0)
    return found


def solve(n, fixed=()):
    found = find_all(n, fixed)
    if not found:
        print("No solution")
        return
    for col in found[0]:
        print(" ".join("Q" if c == col else "." for c in range(n)))


def count_solutions(n, fixed=()):
    return len(find_all(n, fixed))
