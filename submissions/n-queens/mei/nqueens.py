# This student is invented.
def solve(n, fixed=()):
    board = dict(fixed)

    def attempt(row):
        if row == n:
            return True
        if row in board:
            return attempt(row + 1)
        for col in range(n):
            if any(c == col or abs(c - col) == abs(r - row) for r, c in board.items()):
                continue
            board[row] = col
            if attempt(row + 1):
                return True
            del board[row]
        return False

    return [board[row] for row in range(n)] if attempt(0) else None


def count_solutions(n, fixed=()):
    # reuse solve
    total = 0
    if solve(n, fixed) is not None:
        total += 1
    return total
