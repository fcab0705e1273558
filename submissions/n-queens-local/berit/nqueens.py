# An invented student.
import numpy as np


def min_conflicts(n, fixed=()):
    rows = np.arange(n)
    while True:
        q = np.random.permutation(n)
        movable = np.ones(n, bool)
        for r, c in fixed:
            q[r], movable[r] = c, False
        for _ in range(20 * n):
            col = np.bincount(q, minlength=n)
            d1 = np.bincount(rows + q, minlength=2 * n)
            d2 = np.bincount(rows - q + n, minlength=2 * n)
            bad = np.flatnonzero(movable & (col[q] + d1[rows + q] + d2[rows - q + n] > 3))
            if bad.size == 0:
                return q
            r = np.random.choice(bad)
            cost = col + d1[r + rows] + d2[r - rows + n]
            cost[q[r]] -= 3
            q[r] = np.random.choice(np.flatnonzero(cost == cost.min()))
