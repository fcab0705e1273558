# tasks: alphabeta_cutoff
def alphabeta_cutoff(game, state, depth):
    def nega(s, level, a, b, sign):
        if level >= depth or game.is_terminal(s):
            return sign * game.evaluate(s), None
        best = float("-inf"), None
        for m in game.actions(s):
            v = -nega(game.result(s, m), level + 1, -b, -a, -sign)[0]
            if v > best[0]:
                best = v, m
            a = max(a, v)
            if a > b:
                break
        return best

    return nega(state, 1, float("-inf"), float("inf"), 1)  # the root is level 1
