# tasks: solve
cols, pos, neg = set(), set(), set()


def solve(n, fixed=()):
    given, board = dict(fixed), []

    def bt(r):
        if r == n:
            return True
        for c in [given[r]] if r in given else range(n):
            if c in cols or r + c in pos or r - c in neg:
                continue
            cols.add(c); pos.add(r + c); neg.add(r - c); board.append(c)
            if bt(r + 1):
                return True
            cols.discard(c); pos.discard(r + c); neg.discard(r - c); board.pop()
        return False

    return board if bt(0) else None
