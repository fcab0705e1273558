# tasks: alphabeta_cutoff
def alphabeta_cutoff(game, state, depth):
    return plies(game, state, 2 * depth, float("-inf"), float("inf"), 1)  # my move and theirs


def plies(game, s, n, a, b, k):
    if n == 0 or game.is_terminal(s):
        return k * game.evaluate(s), None
    r = [float("-inf"), None]
    for m in game.actions(s):
        v = -plies(game, game.result(s, m), n - 1, -b, -max(a, r[0]), -k)[0]
        if v > r[0]:
            r[:] = v, m
        if v >= b:
            break
    return r
