# tasks: count_solutions
def count_solutions(n, fixed=()):
    count = 0
    frontier = [dict(fixed)]
    while frontier:
        q = frontier.pop()
        if len(q) == n:
            count += 1
            break
        row = next(r for r in range(n) if r not in q)
        taken = {c + d * (row - r) for r, c in q.items() for d in (-1, 0, 1)}
        frontier.extend({**q, row: c} for c in range(n) if c not in taken)
    return count
