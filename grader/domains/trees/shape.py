"""A tree as the judge sees it, and the reference's solution of it."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property
from typing import Any, NamedTuple

from grader.domains.trees.worlds.notation import CHANCE, MAX, Node, NodeTable, opponent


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


def without_players(node: Node) -> Any:
    """The notation for a game in which a node's ply says who moves."""
    if not node.children:
        return node.value
    children = list(map(without_players, node.children))
    return {"estimate": node.value, "children": children} if node.value else children


class Tree(NodeTable):
    """A tree with its depth limit. A leaf is a finished game or a node at the limit.

    branches   as `children`, but without what lies beyond the limit
    weights    the probability of reaching each node from a chance parent, else None
    tolerance  how far apart two right answers can be, as they add in different orders
    agents     how many move in each round, in a game that counts depth in rounds
    public     the leaves whose values a search can know without reading them
    """

    public: frozenset[int] = frozenset()

    def __init__(
        self, root: Node, depth: int | None = None, *, shared: bool = False, agents: int = 0
    ) -> None:
        super().__init__(root, shared=shared)
        self.depth, self.agents, nodes = depth, agents, self.nodes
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

    def path(self, node: int) -> list[int]:
        """The node and its ancestors, up to the root."""
        path = [node]
        while path[-1] > 0:
            path.append(self.parents[path[-1]])
        return path

    def shared_states(self) -> list[int]:
        """The states that stand at more than one node."""
        return sorted({state for node, state in enumerate(self.states) if state != node})

    @cached_property
    def copies(self) -> dict[int, list[int]]:
        """The nodes at which each state stands."""
        copies: dict[int, list[int]] = {}
        for node, state in enumerate(self.states):
            copies.setdefault(state, []).append(node)
        return copies

    def unfolded(self, reads: Iterable[int]) -> tuple[int, ...]:
        """Every node at which a state that was read stands."""
        return tuple(node for state in reads for node in self.copies.get(state, ()))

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
    """The reference's solution of a tree. `weakest_reads` are the leaves read by the searches that
    prune least, among those that the task permits."""

    tree: Tree
    value: float
    move: str | None
    reads: tuple[int, ...]
    weakest_reads: frozenset[int]
    # The pruned counts of the permitted searches, where the student's own cannot be measured.
    counts: range = range(0)
    # Whether `getScore` says 0 until the game is over, so that only the evaluation will do.
    flat_scores: bool = False
