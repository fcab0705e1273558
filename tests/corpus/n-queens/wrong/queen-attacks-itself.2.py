# tasks: solve count_solutions
def valid(queens):
    return all(a[1] != b[1] and abs(a[0] - b[0]) != abs(a[1] - b[1]) for a in queens for b in queens)


def finish(n, queens):
    if len(queens) == n:
        return [queens]
    row = min(set(range(n)) - {r for r, _ in queens})
    tries = [queens + [(row, col)] for col in range(n)]
    return [full for t in tries if valid(t) for full in finish(n, t)]


def solve(n, fixed=()):
    found = finish(n, list(fixed))
    return found[0] if found else False


def count_solutions(n, fixed=()):
    return len(finish(n, list(fixed)))
