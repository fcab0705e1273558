# This student is invented.
from collections import namedtuple

Answer = namedtuple("Answer", "value move")


class Searcher:
    def __init__(self, game, prunes):
        self.game, self.prunes, self.bounds = game, prunes, {}

    def moves(self, state):
        return sorted(self.game.actions(state), key=lambda m: (m != "centre", "-" not in m))

    def value(self, state, alpha, beta):
        low, high = self.bounds.get(state, (-9, 9))
        if low == high or low >= beta:
            return low
        if high <= alpha:
            return high
        value = self.search(state, alpha, beta).value
        self.bounds[state] = (value if value > alpha else low, value if value < beta else high)
        return value

    def search(self, state, alpha=-9, beta=9):
        if self.game.is_terminal(state):
            return Answer(self.game.utility(state), None)
        maximising = self.game.to_move(state) == "MAX"
        answers = []
        for move in self.moves(state):
            value = self.value(self.game.result(state, move), alpha, beta)
            answers.append(Answer(value, move))
            if self.prunes:
                alpha, beta = (max(alpha, value), beta) if maximising else (alpha, min(beta, value))
            if alpha >= beta:
                break
        return (max if maximising else min)(answers, key=lambda answer: answer.value)


def minimax(game, state):
    return Searcher(game, prunes=False).search(state)


def alphabeta(game, state):
    return Searcher(game, prunes=True).search(state)
