"""Mistakes in counting depth and in stopping."""

from __future__ import annotations

from reference.game import Game
from reference.mistakes.engine import Node, Rules, Style


class DepthStep(Rules):
    """Going down a ply lowers the depth by `step`, not by 1."""

    def __init__(self, style: Style, step: int) -> None:
        super().__init__(style)
        self.step = step

    def child_depth(self, node: Node) -> float:
        return node.depth - self.step


class DepthStepPastZero(DepthStep):
    """The same with a test for `depth == 0`, which a long step can miss."""

    def stops(self, game: Game, node: Node) -> bool:
        return node.depth == 0 or game.is_terminal(node.state)


class StopsOnePlyEarly(Rules):
    def stops(self, game: Game, node: Node) -> bool:
        return node.depth <= 1 or game.is_terminal(node.state)


class StopsOnlyAtOne(Rules):
    def stops(self, game: Game, node: Node) -> bool:
        return node.depth == 1 or game.is_terminal(node.state)


class DepthIgnored(Rules):
    def stops(self, game: Game, node: Node) -> bool:
        return game.is_terminal(node.state)


class NoTerminalTest(Rules):
    def stops(self, game: Game, node: Node) -> bool:
        return node.depth <= 0


class UtilityAtCutoff(Rules):
    def leaf_value(self, game: Game, node: Node) -> float:
        return game.utility(node.state)
