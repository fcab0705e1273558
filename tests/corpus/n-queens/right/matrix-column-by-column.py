def isSafe(board, row, col):
    n = len(board)
    for dr, dc in ((0, 1), (0, -1), (1, 1), (1, -1), (-1, 1), (-1, -1)):
        i, j = row + dr, col + dc
        while 0 <= i < n and 0 <= j < n:
            if board[i][j] == 1:
                return False
            i, j = i + dr, j + dc
    return True


def solveUtil(board, col, solutions, limit):
    n = len(board)
    if col >= n:
        solutions.append([row[:] for row in board])
        return
    if any(board[i][col] for i in range(n)):
        return solveUtil(board, col + 1, solutions, limit)
    for i in range(n):
        if len(solutions) != limit and isSafe(board, i, col):
            board[i][col] = 1
            solveUtil(board, col + 1, solutions, limit)
            board[i][col] = 0


def collect(n, fixed, limit):
    solutions = []
    solveUtil([[int((r, c) in fixed) for c in range(n)] for r in range(n)], 0, solutions, limit)
    return solutions


def solve(n, fixed=()):
    return (collect(n, fixed, 1) or [None])[0]


def count_solutions(n, fixed=()):
    return len(collect(n, fixed, -1))
