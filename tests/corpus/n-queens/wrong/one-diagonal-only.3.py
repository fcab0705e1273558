# tasks: solve
def solve(n, fixed=()):
    b = [["."] * n for _ in range(n)]
    for r, c in fixed:
        b[r][c] = "Q"

    def ok(r, c):
        return not any(b[i][c] == "Q" or (0 <= c + i - r < n and b[i][c + i - r] == "Q") for i in range(n))

    def fill(r):
        if r == n:
            return True
        if "Q" in b[r]:
            return fill(r + 1)
        for c in reversed(range(n)):
            if ok(r, c):
                b[r][c] = "Q"
                if fill(r + 1):
                    return True
                b[r][c] = "."
        return False

    return ["".join(row) for row in b] if fill(0) else None
