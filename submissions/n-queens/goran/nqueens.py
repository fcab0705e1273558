# This student is invented.
count = 0


def safe(board, row, col):
    for r in range(row):
        if board[r] == col or abs(board[r] - col) == row - r:
            return False
    return True


def backtrack(board, row, fixed, stop):
    global count
    n = len(board)
    if row == n:
        if not stop:
            count += 1
        return stop
    for col in range(n):
        if fixed.get(row, col) == col and safe(board, row, col):
            board[row] = col
            if backtrack(board, row + 1, fixed, stop):
                return True
    return False


def solve(n, fixed=()):
    board = [-1] * n
    if backtrack(board, 0, dict(fixed), True):
        return board
    return None


def count_solutions(n, fixed=()):
    backtrack([-1] * n, 0, dict(fixed), False)
    return count
