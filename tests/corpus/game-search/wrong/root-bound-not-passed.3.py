# tasks: alphabeta_cutoff
import random


class Player:
    def __init__(self, game):
        self.g = game

    def score(self, s, d, a=float("-inf"), b=float("inf")):
        if d == 0 or self.g.is_terminal(s):
            return self.g.evaluate(s)
        got = []
        for m in self.g.actions(s):
            got.append(self.score(self.g.result(s, m), d - 1, a, b))
            if self.g.to_move(s) == "MAX":
                a = max(a, *got)
            else:
                b = min(b, *got)
            if a >= b:
                break
        return max(got) if self.g.to_move(s) == "MAX" else min(got)


def alphabeta_cutoff(game, state, depth):
    moves = game.actions(state)
    scores = [Player(game).score(game.result(state, m), depth - 1) for m in moves]
    return max(scores), random.choice([m for m, s in zip(moves, scores) if s == max(scores)])
