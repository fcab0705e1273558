def run(n, fixed, want_all):
    board = [None] * n
    cols, d1, d2 = set(), set(), set()
    for r, c in fixed:
        board[r] = c
        cols.add(c), d1.add(r + c), d2.add(r - c)
    found = []

    def place(r):
        if r == n:
            found.append(board[:])
        elif board[r] is not None:
            place(r + 1)
        else:
            for c in range(n):
                if c in cols or r + c in d1 or r - c in d2:
                    continue
                board[r] = c
                cols.add(c), d1.add(r + c), d2.add(r - c)
                place(r + 1)
                cols.remove(c), d1.remove(r + c), d2.remove(r - c)
                board[r] = None
                if found and not want_all:
                    return

    place(0)
    return found


def solve(n, fixed=()):
    found = run(n, fixed, False)
    return found[0] if found else None


def count_solutions(n, fixed=()):
    return len(run(n, fixed, True))
