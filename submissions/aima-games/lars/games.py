# This student is invented.
import random
import sys


class Searcher:
    """One recursion with a flag. Moves are shuffled, and a forced move is played at once."""

    def __init__(self, game, stop, score, prune=True):
        self.game, self.stop, self.score, self.prune = game, stop, score, prune

    def decide(self, state):
        moves = self.game.actions(state)
        if len(moves) == 1:
            return moves[0]
        return self.visit(state, 0, True, -sys.maxsize, sys.maxsize)[1]

    def visit(self, state, depth, my_turn, alpha, beta):
        if self.stop(state, depth):
            return self.score(state), None
        moves = self.game.actions(state)
        random.shuffle(moves)
        results = []
        for move in moves:
            value, _ = self.visit(self.game.result(state, move), depth + 1, not my_turn, alpha, beta)
            results.append((value, move))
            if my_turn:
                alpha = max(alpha, value)
            else:
                beta = min(beta, value)
            if self.prune and beta < alpha:
                break
        return (max if my_turn else min)(results, key=lambda result: result[0])


def to_the_end(state, game, prune):
    me = game.to_move(state)
    return Searcher(game, lambda s, _: game.terminal_test(s), lambda s: game.utility(s, me), prune)


def minmax_decision(state, game):
    return to_the_end(state, game, False).decide(state)


def alpha_beta_search(state, game):
    return to_the_end(state, game, True).decide(state)


def alpha_beta_cutoff_search(state, game, d=4, cutoff_test=None, eval_fn=None):
    return Searcher(game, cutoff_test, eval_fn).decide(state)
