# Deepens until a round needs no estimate, and so has seen the real ends of the game.
import itertools
from math import inf


class Deepener:
    def __init__(self, game):
        self.game = game
        self.first = {}
        self.guessed = False

    def search(self, s, depth, alpha, beta):
        game = self.game
        if game.is_terminal(s):
            return game.utility(s)
        if depth == 0:
            self.guessed = True
            return game.evaluate(s)
        maxing = game.to_move(s) == "MAX"
        best = -inf if maxing else inf
        for m in sorted(game.actions(s), key=lambda m: m != self.first.get(s)):
            v = self.search(game.result(s, m), depth - 1, alpha, beta)
            if maxing and v > best:
                best, alpha, self.first[s] = v, max(alpha, v), m
            if not maxing and v < best:
                best, beta, self.first[s] = v, min(beta, v), m
            if alpha >= beta:
                break
        return best

    def run(self, state, limit=None):
        for depth in itertools.count(1):
            self.guessed = False
            value = self.search(state, depth, -inf, inf)
            if depth == limit or not self.guessed:
                return value, self.first[state]


def minimax(game, state):
    return Deepener(game).run(state)


def alphabeta(game, state):
    return Deepener(game).run(state)


def alphabeta_cutoff(game, state, depth):
    return Deepener(game).run(state, depth)
