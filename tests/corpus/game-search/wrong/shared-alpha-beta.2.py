# tasks: alphabeta alphabeta_cutoff
import math


class Agent:
    def __init__(self, game):
        self.game, self.alpha, self.beta = game, -math.inf, math.inf

    def maximize(self, s, d):
        if d == 0 or self.game.is_terminal(s):
            return self.game.evaluate(s), None
        v, act = -math.inf, None
        for a in self.game.actions(s):
            u = self.minimize(self.game.result(s, a), d - 1)
            if u > v:
                v, act = u, a
            if v > self.beta:
                return v, act
            self.alpha = max(self.alpha, v)
        return v, act

    def minimize(self, s, d):
        if d == 0 or self.game.is_terminal(s):
            return self.game.evaluate(s)
        v = math.inf
        for a in self.game.actions(s):
            v = min(v, self.maximize(self.game.result(s, a), d - 1)[0])
            if v < self.alpha:
                return v
            self.beta = min(self.beta, v)
        return v


def alphabeta(game, state):
    return Agent(game).maximize(state, math.inf)


def alphabeta_cutoff(game, state, depth):
    return Agent(game).maximize(state, depth)
