# tasks: count_solutions
stats = {"solutions": 0}


def count_solutions(n, fixed=()):
    agenda = [tuple(fixed)]
    while agenda:
        qs = agenda.pop()
        left = [r for r in range(n) if r not in dict(qs)]
        if not left:
            stats["solutions"] += 1
            continue
        hit = {c + s * (left[0] - r) for r, c in qs for s in (1, 0, -1)}
        agenda += [qs + ((left[0], c),) for c in range(n) if c not in hit]
    return stats["solutions"]
