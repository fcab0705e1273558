# tasks: alphabeta_cutoff
def sub(game, s, d, a, b, k):
    if d <= 1 or game.is_terminal(s):
        return k * game.evaluate(s)
    for m in game.actions(s):
        a = max(a, -sub(game, game.result(s, m), d - 1, -b, -a, -k))
        if a >= b:
            break
    return a


def alphabeta_cutoff(game, state, depth):
    a, play = -1e10, None
    for m in game.actions(state):
        v = -sub(game, game.result(state, m), depth - 1, -1e10, -a, -1)
        if v > a:
            a, play = v, m
    return a, play
