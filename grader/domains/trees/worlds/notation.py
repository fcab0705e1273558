"""Trees as people write them, and as numbered nodes."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from typing import Any, NamedTuple

MAX = "MAX"
MIN = "MIN"
CHANCE = "CHANCE"


def opponent(player: str) -> str:
    return MIN if player == MAX else MAX


class Node(NamedTuple):
    """`value` is the utility of a node with no children, and the estimate of any other.
    `odds` are the probabilities of a chance node's children."""

    player: str
    value: float
    children: tuple[Node, ...] = ()
    odds: tuple[float, ...] = ()

    def walk(self) -> Iterator[Node]:
        yield self
        for child in self.children:
            yield from child.walk()

    def height(self) -> int:
        return 1 + max(child.height() for child in self.children) if self.children else 0


def even_odds(count: int) -> tuple[float, ...]:
    return (1 / count,) * count if count else ()


def from_notation(written: Any, player: str = MAX) -> Node:
    """A number is a finished game and a list is a choice, with turns alternating. A dict has
    "children", and may set "player", "estimate", or "chance": the children's probabilities.
    Chance takes nobody's turn."""
    if not isinstance(written, list | dict):
        return Node(player, written)
    keys: dict[str, Any] = written if isinstance(written, dict) else {"children": written}
    mover = CHANCE if "chance" in keys else keys.get("player", player)
    following = player if mover == CHANCE else opponent(mover)
    children = tuple(from_notation(child, following) for child in keys["children"])
    odds = tuple(keys.get("chance", even_odds(len(children)))) if mover == CHANCE else ()
    return Node(mover, keys.get("estimate", 0), children, odds)


@cache
def label(node: int) -> str:
    """A to Z, then AA, AB and so on."""
    return (label(node // 26 - 1) if node >= 26 else "") + chr(ord("A") + node % 26)


class NodeTable:
    """Nodes are numbered level by level from the root, 0. With `shared`, equal unfinished
    subtrees at one ply are one state."""

    def __init__(self, root: Node, *, shared: bool = False) -> None:
        self.root, self.shared = root, shared
        self.nodes = nodes = [root]
        self.parents, self.plies = [-1], [0]
        self.children: list[range] = []
        for number, node in enumerate(nodes):
            first = len(nodes)
            if node.children:
                nodes += node.children
                self.parents += [number] * len(node.children)
                self.plies += [self.plies[number] + 1] * len(node.children)
            self.children.append(range(first, len(nodes)))
        self.players = [node.player for node in nodes]
        self.values = [node.value for node in nodes]
        self.labels = labels = list(map(label, range(len(nodes))))
        self.moves = [
            {f"{name}-{labels[child]}": child for child in children} if children else {}
            for name, children in zip(labels, self.children, strict=True)
        ]

    @cached_property
    def states(self) -> Sequence[int]:
        """For each node, the first node that is the same state."""
        states = list(range(len(self.nodes)))
        first: dict[tuple[int, Node], int] = {}
        for number, node in enumerate(self.nodes if self.shared else ()):
            if node.children:
                states[number] = same = first.setdefault((self.plies[number], node), number)
                for child, twin in zip(self.children[number], self.children[same], strict=True):
                    states[child] = twin
        return states

    def without_values(self) -> dict[str, Any]:
        """All that a game knows of its tree."""
        moves = self.moves
        if self.shared:
            moves = [{move: self.states[child] for move, child in each.items()} for each in moves]
        odds = {number: node.odds for number, node in enumerate(self.nodes) if node.odds}
        return {"players": self.players, "moves": moves, "labels": self.labels, "odds": odds}
