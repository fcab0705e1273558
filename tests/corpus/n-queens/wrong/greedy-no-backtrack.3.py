# tasks: solve
def solve(n, fixed=()):
    board = [[0] * n for _ in range(n)]
    queens = list(fixed)
    for col in range(n):
        for row in range(n):
            if all(r != row and c != col and abs(r - row) != abs(c - col) for r, c in queens):
                queens.append((row, col))
    for r, c in queens:
        board[r][c] = 1
    return board if len(queens) == n else None
