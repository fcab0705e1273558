"""Game trees, as nested nodes (to build and reshape) and as node tables (to judge and send)."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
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


def to_notation(node: Node, player: str = MAX) -> Any:
    if not node.children:
        return node.value
    following = player if node.player == CHANCE else opponent(node.player)
    children = [to_notation(child, following) for child in node.children]
    keys: dict[str, Any] = {}
    if node.player == CHANCE:
        keys["chance"] = list(node.odds)
    elif node.player != player:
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

    weights    the probability of reaching each node from a chance parent, else None
    tolerance  how far apart two right answers can be, as they add in different orders
    shared     equal unfinished subtrees at one ply are one state, which `states` names
    agents     how many move in each round, in a game that counts depth in rounds
    """

    def __init__(
        self, root: Node, depth: int | None = None, *, shared: bool = False, agents: int = 0
    ) -> None:
        self.root, self.depth, self.shared, self.agents = root, depth, shared, agents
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
        self.branches = [
            children if ply != depth else range(0)
            for children, ply in zip(self.children, self.plies, strict=True)
            if depth is None or ply <= depth
        ]
        self.leaves = frozenset(node for node, below in enumerate(self.branches) if not below)
        self.weights: list[float | None] = [None] * len(nodes)
        self.tolerance = 0.0
        if CHANCE in self.players:
            self.tolerance = max(1e-9, 1e-12 * max(map(abs, self.values)))
            for node, children in zip(nodes, self.children, strict=True):
                for child, weight in zip(children, node.odds, strict=False):
                    self.weights[child] = weight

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

    def unfolded(self, reads: Iterable[int]) -> tuple[int, ...]:
        """Every node at which a state that was read stands."""
        copies: dict[int, list[int]] = {}
        for node, state in enumerate(self.states):
            copies.setdefault(state, []).append(node)
        return tuple(node for state in reads for node in copies.get(state, ()))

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

    def reached(self, reads: Iterable[int]) -> set[int]:
        """The leaves that were read, and their ancestors."""
        reached = {-1}
        for node in self.leaves.intersection(reads):
            while node not in reached:
                reached.add(node)
                node = self.parents[node]
        reached.remove(-1)
        return reached

    def pruned(self, reads: Iterable[int], unit: str = "nodes") -> int:
        """How many nodes, leaves or branches (moves never tried) the search did not reach."""
        reached = self.reached(reads)
        if unit == "leaves":
            return len(self.leaves - reached)
        if unit == "branches":
            return sum(child not in reached for node in reached for child in self.branches[node])
        return self.size - len(reached)


class Expected(NamedTuple):
    """What the reference made of a tree. The weakest is the least pruning search permitted."""

    tree: Tree
    value: float
    move: str | None
    reads: tuple[int, ...]
    weakest_reads: frozenset[int]
    # The pruned counts of the permitted searches, where the student's own cannot be measured.
    counts: range = range(0)
