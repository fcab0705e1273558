# tasks: solve count_solutions
def touching(q, r, c):
    return any((r + dr, c + dc) in q for dr in (-1, 1) for dc in (-1, 1))


def walk(n, q, r):
    if r == n:
        yield sorted(q)
    elif any(a == r for a, _ in q):
        yield from walk(n, q, r + 1)
    else:
        for c in sorted(set(range(n)) - {b for _, b in q}):
            if not touching(q, r, c):
                yield from walk(n, q | {(r, c)}, r + 1)


def solve(n, fixed=()):
    return next(walk(n, set(fixed), 0), None)


def count_solutions(n, fixed=()):
    return sum(1 for _ in walk(n, set(fixed), 0))
