# tasks: solve
import math
import random


def clashes(p):
    n = len(p)
    return 2 * n - len({r + c for r, c in enumerate(p)}) - len({r - c for r, c in enumerate(p)})


def solve(n, fixed=()):
    """Simulated annealing over permutations."""
    given = dict(fixed)
    spare = [c for c in range(n) if c not in given.values()]
    random.shuffle(spare)
    p = [given[r] if r in given else spare.pop() for r in range(n)]
    free = [r for r in range(n) if r not in given]
    t = 2.0
    while t > 0.01 and clashes(p) and len(free) > 1:
        i, j = random.sample(free, 2)
        q = p[:]
        q[i], q[j] = q[j], q[i]
        if random.random() < math.exp(min(0, (clashes(p) - clashes(q)) / t)):
            p = q
        t *= 0.99
    return p
