# tasks: alphabeta alphabeta_cutoff
INF = 10**15


def nmax(g, p, d, a, b):
    if d == 0 or g.is_terminal(p):
        return g.evaluate(p) * (1 if g.to_move(p) == "MAX" else -1), None
    out = (-INF, None)
    for m in g.actions(p):
        t = -nmax(g, g.result(p, m), d - 1, -a, -b)[0]
        if t > out[0]:
            out = (t, m)
        if t > a:
            a = t
        if a >= b:
            return out
    return out


def alphabeta(game, state):
    return nmax(game, state, INF, -INF, INF)


def alphabeta_cutoff(game, state, depth):
    return nmax(game, state, depth, -INF, INF)
