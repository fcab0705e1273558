# tasks: alphabeta_cutoff
def alphabeta_cutoff(game, state, depth):
    def nm(p, d, lo, hi):
        if d == depth or game.is_terminal(p):
            return (-1) ** d * game.evaluate(p), None
        pick = None
        for m in game.actions(p):
            s = -nm(game.result(p, m), d + 1, lo, hi)[0]
            if s >= hi:
                return hi, m
            if s > lo:
                lo, pick = s, m
        return lo, pick

    return nm(state, 0, float("-inf"), float("inf"))
