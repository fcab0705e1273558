# tasks: solve
def solve(n, fixed=()):
    board = dict(fixed)
    cols = set(board.values())
    diagonals = {r + c for r, c in fixed}

    def place(row):
        if row == n:
            return True
        if row in board:
            return place(row + 1)
        for col in range(n):
            if col not in cols and row + col not in diagonals:
                board[row] = col
                cols.add(col), diagonals.add(row + col)
                if place(row + 1):
                    return True
                del board[row]
                cols.remove(col), diagonals.remove(row + col)
        return False

    return [board[r] for r in range(n)] if place(0) else None
