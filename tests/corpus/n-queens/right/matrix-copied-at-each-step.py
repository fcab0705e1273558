import copy


def safe(board, row, col):
    n = len(board)
    for r in range(n):
        for c in range(n):
            if board[r][c] and (c == col or abs(r - row) == abs(c - col)):
                return False
    return True


def boards(board, row=0):
    if row == len(board):
        yield board
    elif any(board[row]):
        yield from boards(board, row + 1)
    else:
        for col in range(len(board)):
            if safe(board, row, col):
                new = copy.deepcopy(board)
                new[row][col] = True
                yield from boards(new, row + 1)


def start(n, fixed):
    return [[(r, c) in fixed for c in range(n)] for r in range(n)]


def solve(n, fixed=()):
    return next(boards(start(n, fixed)), None)


def count_solutions(n, fixed=()):
    return len(list(boards(start(n, fixed))))
