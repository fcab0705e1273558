# This student is invented.
def solve(n, fixed=()):
    board = dict(fixed)
    if len(board) == n:
        return [board[r] for r in range(n)]
    row = min(r for r in range(n) if r not in board)
    for col in range(n):
        if all(c != col and abs(c - col) != abs(r - row) for r, c in fixed):
            answer = solve(n, fixed + ((row, col),))
            if answer:
                print "found", answer
                return answer
    return None


def count_solutions(n, fixed=()):
    raise NotImplementedError
