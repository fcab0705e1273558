# tasks: count_solutions
def count_solutions(n, fixed=()):
    full = (1 << n) - 1

    def dfs(c, l, r):
        if c == full:
            return 1
        t, p = 0, full & ~(c | l | r)
        while p:
            b = p & -p
            p ^= b
            t += dfs(c | b, (l | b) << 1, (r | b) >> 1)
        return t

    return dfs(0, 0, 0)
