# tasks: solve
import random


def solve(n, fixed=()):
    if n in (2, 3):
        return None
    q = {r: random.randrange(n) for r in range(n)} | dict(fixed)
    hits = lambda r, c: sum(abs(c - y) in (0, abs(r - x)) for x, y in q.items() if x != r)
    improved = True
    while improved:
        improved = False
        for r in set(range(n)) - set(dict(fixed)):
            c = min(range(n), key=lambda c: hits(r, c))
            if hits(r, c) < hits(r, q[r]):
                q[r], improved = c, True
    return q
