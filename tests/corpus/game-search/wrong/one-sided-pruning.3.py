# tasks: alphabeta alphabeta_cutoff
def A(g, s, d, a, b):
    if d == 0 or g.is_terminal(s):
        return g.evaluate(s), None
    r = (float("-inf"), None)
    for m in g.actions(s):
        x = B(g, g.result(s, m), d - 1, a, b)
        r = (x, m) if x > r[0] else r
        if r[0] >= b:
            return r
        a = max(a, r[0])
    return r


def B(g, s, d, a, b):
    if d == 0 or g.is_terminal(s):
        return g.evaluate(s)
    r = float("inf")
    for m in g.actions(s):
        r = min(r, A(g, g.result(s, m), d - 1, a, b)[0])
        if r <= a:
            return r
        beta = min(b, r)
    return r


def alphabeta(game, state):
    return A(game, state, -1, float("-inf"), float("inf"))


def alphabeta_cutoff(game, state, depth):
    return A(game, state, depth, float("-inf"), float("inf"))
