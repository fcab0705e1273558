N = 0
grid = []
total = 0


def reset(n, fixed):
    global N, grid, total
    N, total = n, 0
    grid = [["-"] * n for _ in range(n)]
    for r, c in fixed:
        grid[r][c] = "Q"


def clear(row, col):
    for r in range(N):
        for c in (col - abs(r - row), col, col + abs(r - row)):
            if 0 <= c < N and grid[r][c] == "Q":
                return False
    return True


def put(row, stop_early):
    global total
    if row == N:
        total += 1
        return stop_early
    if "Q" in grid[row]:
        return put(row + 1, stop_early)
    for col in range(N):
        if clear(row, col):
            grid[row][col] = "Q"
            if put(row + 1, stop_early):
                return True
            grid[row][col] = "-"
    return False


def solve(n, fixed=()):
    reset(n, fixed)
    return put(0, True) and grid


def count_solutions(n, fixed=()):
    reset(n, fixed)
    put(0, False)
    return total
