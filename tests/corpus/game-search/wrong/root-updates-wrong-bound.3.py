# tasks: alphabeta alphabeta_cutoff
class AB:
    def __init__(self, game):
        self.game = game

    def root(self, s, d):
        alpha, beta, results = float("-inf"), float("inf"), []
        for m in self.game.actions(s):
            results.append((self.sub(self.game.result(s, m), d - 1, alpha, beta), m))
            if results[-1][0] < beta:
                beta = results[-1][0]
        return max(results, key=lambda r: r[0])

    def sub(self, s, d, alpha, beta):
        if d == 0 or self.game.is_terminal(s):
            return self.game.evaluate(s)
        vals = []
        for m in self.game.actions(s):
            vals.append(self.sub(self.game.result(s, m), d - 1, alpha, beta))
            if self.game.to_move(s) == "MAX":
                alpha = max(alpha, vals[-1])
            else:
                beta = min(beta, vals[-1])
            if beta <= alpha:
                break
        return max(vals) if self.game.to_move(s) == "MAX" else min(vals)


def alphabeta(game, state):
    return AB(game).root(state, -1)


def alphabeta_cutoff(game, state, depth):
    return AB(game).root(state, depth)
