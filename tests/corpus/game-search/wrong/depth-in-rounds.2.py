# tasks: alphabeta_cutoff
def alphabeta_cutoff(game, state, depth):
    def run(s, agent, d, lo, hi):
        if agent == 2:
            agent, d = 0, d + 1
        if d == depth or game.is_terminal(s):
            return game.evaluate(s), None
        act = None
        for a in game.actions(s):
            v = run(game.result(s, a), agent + 1, d, lo, hi)[0]
            if agent == 0 and v > lo:
                lo, act = v, a
            if agent == 1 and v < hi:
                hi, act = v, a
            if lo >= hi:
                break
        return (hi if agent else lo), act

    return run(state, 0, 0, float("-inf"), float("inf"))
