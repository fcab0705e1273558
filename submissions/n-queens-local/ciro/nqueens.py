# An invented student.
import random
from collections import Counter


def min_conflicts(n, fixed=()):
    """Keep a permutation, and swap two rows whenever that makes the diagonals no worse."""
    place = dict(fixed)
    free = [r for r in range(n) if r not in place]
    place.update(zip(free, random.sample(sorted(set(range(n)) - set(place.values())), len(free))))
    lines = Counter(line for r, c in place.items() for line in ((0, r + c), (1, r - c)))

    def move(r, c):
        change = 0
        for old, new in (((0, r + place[r]), (0, r + c)), ((1, r - place[r]), (1, r - c))):
            lines[old] -= 1
            change += lines[new] - lines[old]
            lines[new] += 1
        place[r] = c
        return change

    def swap(a, b):
        ca, cb = place[a], place[b]
        return move(a, cb) + move(b, ca)

    for _ in range(2000):
        bad = [r for r in free if lines[0, r + place[r]] + lines[1, r - place[r]] > 2]
        if not bad:
            return place
        for a in bad:
            b = random.choice(free)
            if a != b and swap(a, b) > 0:
                swap(a, b)
