# tasks: solve
def solve(n, fixed=()):
    board = [-1] * n
    for r, c in fixed:
        board[r] = c

    def rec(r):
        if r == n:
            return True
        for c in range(n):
            if all(board[i] != c and abs(board[i] - c) != r - i for i in range(r)):
                board[r] = c
                if rec(r + 1):
                    return True
        return False

    return board if rec(0) else None
