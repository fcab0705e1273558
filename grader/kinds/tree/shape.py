"""Game trees, as nested nodes (to build and reshape) and as node tables (to judge and send)."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any, NamedTuple

MAX = "MAX"
MIN = "MIN"


def opponent(player: str) -> str:
    return MIN if player == MAX else MAX


class Node(NamedTuple):
    """`value` is the utility of a node with no children, and the estimate of any other."""

    player: str
    value: float
    children: tuple[Node, ...] = ()

    def walk(self) -> Iterator[Node]:
        yield self
        for child in self.children:
            yield from child.walk()

    def height(self) -> int:
        return 1 + max(child.height() for child in self.children) if self.children else 0


def from_notation(written: Any, player: str = MAX) -> Node:
    """A number is a finished game and a list is a choice, with turns alternating. A dict has
    "children", and may set "player" or "estimate"."""
    if not isinstance(written, list | dict):
        return Node(player, written)
    keys: dict[str, Any] = written if isinstance(written, dict) else {"children": written}
    player = keys.get("player", player)
    children = tuple(from_notation(child, opponent(player)) for child in keys["children"])
    return Node(player, keys.get("estimate", 0), children)


def to_notation(node: Node, player: str = MAX) -> Any:
    if not node.children:
        return node.value
    children = [to_notation(child, opponent(node.player)) for child in node.children]
    keys: dict[str, Any] = {}
    if node.player != player:
        keys["player"] = node.player
    if node.value:
        keys["estimate"] = node.value
    return {**keys, "children": children} if keys else children


@cache
def label(node: int) -> str:
    """A to Z, then AA, AB and so on."""
    return (label(node // 26 - 1) if node >= 26 else "") + chr(ord("A") + node % 26)


class Tree:
    """A node table. Nodes are numbered level by level from the root, 0.

    A leaf is a finished game or a node at the depth limit. `children` is the whole game's
    shape, and `branches` the same without what lies beyond the limit.
    """

    def __init__(self, root: Node, depth: int | None = None) -> None:
        self.root, self.depth = root, depth
        nodes = [root]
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
        self.branches = [
            children if ply != depth else range(0)
            for children, ply in zip(self.children, self.plies, strict=True)
            if depth is None or ply <= depth
        ]
        self.leaves = frozenset(node for node, below in enumerate(self.branches) if not below)

    @property
    def size(self) -> int:
        """The number of nodes within the depth limit."""
        return len(self.branches)

    @property
    def ends_early(self) -> bool:
        """Whether some game is over above the depth limit, or without one above the last ply."""
        last = self.plies[-1] if self.depth is None else self.depth
        return self.plies[min(self.leaves)] < last

    def leaves_in_order(self, node: int = 0) -> list[int]:
        below = self.branches[node]
        return [leaf for child in below for leaf in self.leaves_in_order(child)] or [node]

    def pruned(self, reads: Iterable[int]) -> int:
        """How many nodes are neither a leaf that was read nor an ancestor of one."""
        reached = {-1}
        for node in self.leaves.intersection(reads):
            while node not in reached:
                reached.add(node)
                node = self.parents[node]
        return self.size - (len(reached) - 1)


class Expected(NamedTuple):
    """What the reference made of a tree. The weakest is the least pruning search permitted."""

    tree: Tree
    value: float
    move: str | None
    reads: tuple[int, ...]
    weakest_reads: frozenset[int]
