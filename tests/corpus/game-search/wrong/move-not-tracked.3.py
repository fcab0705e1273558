# tasks: alphabeta_cutoff
from dataclasses import dataclass


@dataclass
class Search:
    game: object
    limit: int

    def run(self, s, ply=0, a=float("-inf"), b=float("inf")):
        if ply == self.limit or self.game.is_terminal(s):
            return self.game.evaluate(s), None
        for action in self.game.actions(s):
            got = self.run(self.game.result(s, action), ply + 1, a, b)[0]
            if ply % 2 == 0:
                a = max(a, got)
            else:
                b = min(b, got)
            if a >= b:
                break
        return (b if ply % 2 else a), action


def alphabeta_cutoff(game, state, depth):
    return Search(game, depth).run(state)
