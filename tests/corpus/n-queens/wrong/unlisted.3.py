# tasks: solve
# Takes a queen fixed in column 0 for no queen.
def solve(n, fixed=(), cols=()):
    row = len(cols)
    if row == n:
        return cols
    forced = dict(fixed).get(row)
    for col in [forced] if forced else range(n):
        if all(c != col and abs(c - col) != row - r for r, c in enumerate(cols)):
            board = solve(n, fixed, (*cols, col))
            if board:
                return board
    return None
