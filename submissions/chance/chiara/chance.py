# This student is invented.
import numpy as np


class Solver:
    def __init__(self, game):
        self.game = game

    def children(self, state):
        g = self.game
        return np.array([self.value(g.result(state, m)) for m in g.actions(state)], dtype=float)

    def value(self, state):
        g = self.game
        if g.is_terminal(state):
            return g.utility(state)
        values = self.children(state)
        if g.to_move(state) == "CHANCE":
            return np.average(values, weights=[g.probability(state, m) for m in g.actions(state)])
        return values.max() if g.to_move(state) == "MAX" else values.min()


def expectiminimax(game, state):
    values = Solver(game).children(state)
    return values.max(), game.actions(state)[int(values.argmax())]


def best_move_over_deals(game, deals):
    table = np.array([Solver(game).children(state) for _, state in deals])
    averages = np.array([p for p, _ in deals]) @ table
    return averages.max(), game.actions(deals[0][1])[int(averages.argmax())]
