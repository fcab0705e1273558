# tasks: alphabeta_cutoff
def alphabeta_cutoff(game, state, depth):
    cutoff_test = lambda s, d: d > depth or game.is_terminal(s)

    def value(s, d, a, b):
        if cutoff_test(s, d):
            return game.evaluate(s), None
        k = 1 if game.to_move(s) == "MAX" else -1
        best = (-k * float("inf"), None)
        for m in reversed(game.actions(s)):
            v = value(game.result(s, m), d + 1, a, b)[0]
            if k * v > k * best[0]:
                best = (v, m)
            a, b = (max(a, v), b) if k == 1 else (a, min(b, v))
            if a >= b:
                break
        return best

    return value(state, 0, float("-inf"), float("inf"))
