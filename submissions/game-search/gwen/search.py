# This student is invented.
from math import inf


class Searcher:
    """Counts the nodes that it visits, for the write-up."""

    def __init__(self, game, limit=inf, prune=True):
        self.game, self.limit, self.prune = game, limit, prune
        self.visited = 0

    def decide(self, state):
        best, best_action = -inf, None
        for action in self.game.actions(state):
            score = self.value(self.game.result(state, action), 1, best, inf)
            if score > best:
                best, best_action = score, action
        print(f"visited {self.visited} nodes")
        return best, best_action

    def value(self, state, ply, alpha, beta):
        self.visited += 1
        if self.game.is_terminal(state):
            return self.game.utility(state)
        if ply >= self.limit:
            return self.game.evaluate(state)
        maximising = self.game.to_move(state) == "MAX"
        seen = []
        for action in self.game.actions(state):
            seen.append(self.value(self.game.result(state, action), ply + 1, alpha, beta))
            if maximising:
                alpha = max(alpha, seen[-1])
            else:
                beta = min(beta, seen[-1])
            if self.prune and alpha >= beta:
                break
        return max(seen) if maximising else min(seen)


def minimax(game, state):
    return Searcher(game, prune=False).decide(state)


def alphabeta(game, state):
    return Searcher(game).decide(state)


def alphabeta_cutoff(game, state, depth):
    return Searcher(game, limit=depth).decide(state)
