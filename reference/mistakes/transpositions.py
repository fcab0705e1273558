"""Mistakes in remembering what a state is worth."""

from __future__ import annotations

from functools import partial

from reference.game import Answer, Game, Move, State
from reference.mistakes.engine import Node, Rules, Style, search
from reference.mistakes.trees import Mistake


class KeepsEveryResult(Rules):
    """Whatever a search of a state returned is used as that state's value from then on."""

    def __init__(self, style: Style, keeps_cut_nodes: bool) -> None:
        super().__init__(style)
        self.keeps_cut_nodes = keeps_cut_nodes
        self.table: dict[State, float] = {}
        self.cut: set[State] = set()

    def stops(self, game: Game, node: Node) -> bool:
        return node.state in self.table or super().stops(game, node)

    def leaf_value(self, game: Game, node: Node) -> float:
        if node.state in self.table:
            return self.table[node.state]
        return super().leaf_value(game, node)

    def cut_value(self, node: Node) -> float:
        self.cut.add(node.state)
        return super().cut_value(node)

    def consider(self, node: Node, move: Move, child: Node) -> None:
        if self.keeps_cut_nodes or child.state not in self.cut:
            self.table[child.state] = child.best
        self.cut.discard(child.state)
        super().consider(node, move, child)


def _cached(keeps_cut_nodes: bool, game: Game, state: State, depth: float, style: Style) -> Answer:
    return search(game, state, depth, KeepsEveryResult(style, keeps_cut_nodes), lambda node: True)


# The second stores only nodes that tried every move, but a cut below them still makes a bound.
MISTAKES = [
    Mistake("cache-bound-as-exact", [partial(_cached, True)]),
    Mistake("cache-bound-as-exact", [partial(_cached, False)]),
]
