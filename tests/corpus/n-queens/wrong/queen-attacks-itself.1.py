# tasks: solve
def conflict(board, row):
    for other in range(row + 1):
        if board[other] == board[row] or abs(board[other] - board[row]) == row - other:
            return True
    return False


def solve(n, fixed=()):
    board, given = [0] * n, dict(fixed)

    def step(row):
        if row == n:
            return True
        for col in [given[row]] if row in given else range(n):
            board[row] = col
            if not conflict(board, row) and step(row + 1):
                return True
        return False

    return board if step(0) else None
