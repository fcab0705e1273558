# tasks: alphabeta
import math


class AlphaBeta:
    def __init__(self, game):
        self.game = game

    def hi(self, s, alpha, beta):
        if self.game.is_terminal(s):
            return self.game.utility(s), None
        highest, action = 0, self.game.actions(s)[0]
        for a in self.game.actions(s):
            v = self.lo(self.game.result(s, a), alpha, beta)
            if v > highest:
                highest, action = v, a
            if highest >= beta:
                break
            alpha = max(alpha, highest)
        return highest, action

    def lo(self, s, alpha, beta):
        if self.game.is_terminal(s):
            return self.game.utility(s)
        lowest = math.inf
        for a in self.game.actions(s):
            lowest = min(lowest, self.hi(self.game.result(s, a), alpha, beta)[0])
            if lowest <= alpha:
                break
            beta = min(beta, lowest)
        return lowest


def alphabeta(game, state):
    return AlphaBeta(game).hi(state, -math.inf, math.inf)
