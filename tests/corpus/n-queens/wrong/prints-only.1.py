# tasks: solve
def solve(n, fixed=()):
    queens = dict(fixed)

    def util(row):
        if row == n:
            return True
        if row in queens:
            return util(row + 1)
        for col in range(n):
            if all(c != col and abs(c - col) != abs(r - row) for r, c in queens.items()):
                queens[row] = col
                if util(row + 1):
                    return True
                queens.pop(row)
        return False

    if not util(0):
        print("Solution does not exist")
        return False
    for r in range(n):
        print(*[int(queens[r] == c) for c in range(n)])
    return True
