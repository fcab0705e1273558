# This student is invented.
def attacked(grid, row, col):
    n = len(grid)
    for r in range(n):
        for c in (col, col + (r - row), col - (r - row)):
            if 0 <= c < n and grid[r][c] == 1:
                return True
    return False


def make_grid(n, fixed):
    grid = [[0] * n for _ in range(n)]
    for r, c in fixed:
        grid[r][c] = 1
    return grid


def go(grid, row, first_only):
    if row == len(grid):
        return 1
    if 1 in grid[row]:
        return go(grid, row + 1, first_only)
    ways = 0
    for col in range(len(grid)):
        if not attacked(grid, row, col):
            grid[row][col] = 1
            ways += go(grid, row + 1, first_only)
            if ways and first_only:
                return ways
            grid[row][col] = 0
    return ways


def solve(n, fixed=()):
    grid = make_grid(n, fixed)
    return grid if go(grid, 0, True) else None


def count_solutions(n, fixed=()):
    return go(make_grid(n, fixed), 0, False)
