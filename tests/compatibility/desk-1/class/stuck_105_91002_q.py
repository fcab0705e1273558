from itertools import permutations
def solve(n):
    for p in permutations(range(n)):
        if len({c + r for r, c in enumerate(p)}) == n == len({c - r for r, c in enumerate(p)}):
            return list(p)
