# This student is invented.
from dataclasses import dataclass


@dataclass(frozen=True)
class Window:
    alpha: float = float("-inf")
    beta: float = float("inf")

    @property
    def closed(self):
        return self.alpha >= self.beta

    def secured(self, player):
        return self.alpha if player == "MAX" else self.beta

    def improved_by(self, player, score):
        return score > self.alpha if player == "MAX" else score < self.beta

    def narrowed(self, player, score):
        return Window(score, self.beta) if player == "MAX" else Window(self.alpha, score)
