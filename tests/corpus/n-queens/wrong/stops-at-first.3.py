# tasks: count_solutions
def solutions(n, q):
    if len(q) == n:
        yield q
        return
    r = max(set(range(n)).difference(q))
    for c in range(n):
        if all(abs(c - y) not in (0, abs(r - x)) for x, y in q.items()):
            yield from solutions(n, q | {r: c})


def count_solutions(n, fixed=()):
    total = 0
    for _ in solutions(n, dict(fixed)):
        total += 1
        return total
    return 0
