# tasks: count_solutions
def count_solutions(n, fixed=()):
    at = dict(fixed)
    rows = [r for r in range(n) if r not in at]

    def tally(k):
        if k == len(rows):
            return 1
        t = 0
        for c in range(n):
            at[rows[k]] = c
            if not any(q == c or abs(q - c) == abs(r - rows[k]) for r, q in at.items()):
                t += tally(k + 1)
            del at[rows[k]]
        return t

    return tally(0)
