# tasks: solve
def safe(board, col):
    if col in board:
        return False
    if board and abs(board[-1] - col) == 1:
        return False
    return True


def solve(n, fixed=(), board=()):
    if len(board) == n:
        return list(board)
    for col in range(n):
        if dict(fixed).get(len(board), col) == col and safe(board, col):
            answer = solve(n, fixed, board + (col,))
            if answer:
                return answer
    return None
