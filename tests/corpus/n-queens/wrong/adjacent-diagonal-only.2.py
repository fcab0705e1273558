# tasks: count_solutions
def count_solutions(n, fixed=()):
    grid = [[0] * n for _ in range(n)]
    given = dict(fixed)

    def ok(r, c):
        if any(grid[i][c] for i in range(r)):
            return False
        if r > 0 and c > 0 and grid[r - 1][c - 1]:
            return False
        if r > 0 and c < n - 1 and grid[r - 1][c + 1]:
            return False
        return True

    def count(r):
        if r == n:
            return 1
        total = 0
        for c in [given[r]] if r in given else range(n):
            if ok(r, c):
                grid[r][c] = 1
                total += count(r + 1)
                grid[r][c] = 0
        return total

    return count(0)
