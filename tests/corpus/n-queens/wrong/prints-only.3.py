# tasks: solve
def show(n, q):
    print("+---" * n + "+")
    for r in range(n):
        print("".join("| Q " if q[r] == c else "|   " for c in range(n)) + "|")
        print("+---" * n + "+")


def find(n, q):
    if len(q) == n:
        return q
    r = min(i for i in range(n) if i not in q)
    for c in range(n):
        if all(y != c and abs(y - c) != abs(x - r) for x, y in q.items()) and (z := find(n, {**q, r: c})):
            return z


def solve(n, fixed=()):
    q = find(n, dict(fixed))
    if q:
        return show(n, q)
