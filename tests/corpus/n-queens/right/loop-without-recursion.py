def each_solution(n, fixed):
    given = dict(fixed)
    pos = [-1] * n
    k = 0
    while k >= 0:
        pos[k] += 1
        if pos[k] == n:
            pos[k] = -1
            k -= 1
        elif given.get(k, pos[k]) != pos[k]:
            continue
        elif all(pos[i] != pos[k] and abs(pos[i] - pos[k]) != k - i for i in range(k)):
            if k == n - 1:
                yield list(pos)
            else:
                k += 1


def solve(n, fixed=()):
    for pos in each_solution(n, fixed):
        return pos
    return None


def count_solutions(n, fixed=()):
    total = 0
    for _ in each_solution(n, fixed):
        total += 1
    return total
