# tasks: alphabeta_cutoff
def alphabeta_cutoff(game, state, depth):
    def us(s, a, b, n):
        if n == depth or game.is_terminal(s):
            return game.evaluate(s), None
        best = (float("-inf"), None)
        for m in game.actions(s):
            best = max(best, (them(game.result(s, m), a, b, n + 1), m), key=lambda p: p[0])
            if best[0] > b:
                return best
            a = max(a, best[0])
        return best

    def them(s, a, b, n):
        if n == depth or game.is_terminal(s):
            return game.evaluate(s)
        worst = float("inf")
        for m in game.actions(s):
            worst = min(worst, us(game.result(s, m), a, b, n + 1)[0])
            b = min(b, worst)
        if worst < a:
            return worst
        return worst

    return us(state, float("-inf"), float("inf"), 0)
