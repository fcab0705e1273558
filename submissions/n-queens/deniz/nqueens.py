# This student is invented.
from chessboard import Board


def solve(n, fixed=()):
    board = Board(n, fixed)
    return board.columns if fill(board) else None


def fill(board):
    row = board.first_empty_row()
    if row is None:
        return True
    for col in board.free_columns(row):
        board.put(row, col)
        if fill(board):
            return True
        board.lift(row)
    return False


def count_solutions(n, fixed=()):
    return tally(Board(n, fixed))


def tally(board):
    row = board.first_empty_row()
    if row is None:
        return 1
    total = 0
    for col in board.free_columns(row):
        board.put(row, col)
        total += tally(board)
        board.lift(row)
    return total
