# tasks: alphabeta_cutoff
class Limited:
    def __init__(self, game, depth):
        self.game, self.depth = game, depth

    def done(self, s, d):
        return d >= self.depth or self.game.is_terminal(s)

    def value(self, s, d, a, b):
        if self.done(s, d):
            return self.game.utility(s) * (-1) ** d, None
        best = None
        for m in self.game.actions(s):
            v = -self.value(self.game.result(s, m), d + 1, -b, -a)[0]
            if best is None or v > best[0]:
                best = v, m
            if (a := max(a, v)) >= b:
                break
        return best


def alphabeta_cutoff(game, state, depth):
    return Limited(game, depth).value(state, 0, float("-inf"), float("inf"))
