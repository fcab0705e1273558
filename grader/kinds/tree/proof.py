"""What the leaves that were read prove, and which of them could not have mattered.

`low` and `high` are a node's minimax values with every unread leaf at -inf and at +inf.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from math import inf
from typing import NamedTuple

from grader.kinds.tree.shape import MAX, Tree


class Window(NamedTuple):
    """Alpha and beta at a leaf, and the ancestors at which they were secured (-1 for none)."""

    alpha: float = -inf
    beta: float = inf
    alpha_at: int = -1
    beta_at: int = -1


class Knowledge:
    def __init__(self, tree: Tree, reads: Iterable[int] = ()) -> None:
        self.tree = tree
        self.low = [-inf] * tree.size
        self.high = [inf] * tree.size
        if known := tree.leaves.intersection(reads):
            for leaf in known:
                self.low[leaf] = self.high[leaf] = tree.values[leaf]
            for node in reversed(range(tree.size)):
                if tree.branches[node]:
                    self._back_up(node)

    def _back_up(self, node: int) -> bool:
        below = self.tree.branches[node]
        choose = max if self.tree.players[node] == MAX else min
        low = choose(self.low[below.start : below.stop])
        high = choose(self.high[below.start : below.stop])
        changed = low != self.low[node] or high != self.high[node]
        self.low[node], self.high[node] = low, high
        return changed

    def learn(self, leaf: int) -> None:
        self.low[leaf] = self.high[leaf] = self.tree.values[leaf]
        node = self.tree.parents[leaf]
        while node >= 0 and self._back_up(node):
            node = self.tree.parents[node]

    def window(self, leaf: int, *, use_root: bool = True) -> Window:
        """What MAX and MIN are sure of by leaving the path to this leaf."""
        tree = self.tree
        alpha, beta, alpha_at, beta_at = -inf, inf, -1, -1
        node, parent = leaf, tree.parents[leaf]
        while parent > 0 or (parent == 0 and use_root):
            if tree.players[parent] == MAX:
                for other in tree.branches[parent]:
                    if other != node and self.low[other] > alpha:
                        alpha, alpha_at = self.low[other], parent
            else:
                for other in tree.branches[parent]:
                    if other != node and self.high[other] < beta:
                        beta, beta_at = self.high[other], parent
            node, parent = parent, tree.parents[parent]
        return Window(alpha, beta, alpha_at, beta_at)

    @property
    def proves_value(self) -> bool:
        return self.low[0] == self.high[0]

    def proves_best(self, child: int) -> bool:
        others = [other for other in self.tree.branches[0] if other != child]
        if self.tree.players[0] == MAX:
            return all(self.low[child] >= self.high[other] for other in others)
        return all(self.high[child] <= self.low[other] for other in others)


def backed_up_values(tree: Tree) -> list[float]:
    return Knowledge(tree, tree.leaves).low


def leaf_reads(tree: Tree, reads: Iterable[int]) -> list[int]:
    return [node for node in reads if node in tree.leaves]


class Breach(NamedTuple):
    """The first leaf at which a search broke the pruning policy."""

    reason: str  # "wasted", "skipped" or "order"
    leaf: int
    window: Window


def first_waste(tree: Tree, reads: Sequence[int], policy: Mapping[str, str]) -> Breach | None:
    known = Knowledge(tree)
    use_root, ties_wasted = policy["root_window"] == "shared", policy["ties"] == "prune"
    for leaf in leaf_reads(tree, reads):
        window = known.window(leaf, use_root=use_root)
        if window.alpha > window.beta or (ties_wasted and window.alpha == window.beta):
            return Breach("wasted", leaf, window)
        known.learn(leaf)
    return None


def first_liberty(tree: Tree, reads: Sequence[int], policy: Mapping[str, str]) -> Breach | None:
    """A leaf read out of turn or skipped, where the policy leaves no such freedom."""
    in_turn, ties_kept = policy["order"] == "given", policy["ties"] == "keep"
    if not (in_turn or ties_kept):
        return None
    read = leaf_reads(tree, reads)
    unread = tree.leaves.difference(read)
    known = Knowledge(tree, () if in_turn else read)
    sequence = iter(read)
    for leaf in tree.leaves_in_order():
        if leaf in unread:
            window = known.window(leaf)
            if window.alpha < window.beta or (ties_kept and window.alpha == window.beta):
                return Breach("skipped", leaf, window)
        elif in_turn:
            if (actual := next(sequence)) != leaf:
                return Breach("order", actual, known.window(actual))
            known.learn(leaf)
    return None


def within_clamped_replay(tree: Tree, reads: Sequence[int], policy: Mapping[str, str]) -> bool:
    """Whether the weakest permitted search, taking moves in the student's own order, would read
    all that the student read. Clamping to the window hides from it some cuts that exist."""
    read = leaf_reads(tree, reads)
    rank: dict[int, int] = {}
    for position, node in enumerate(read):
        while node >= 0 and node not in rank:
            rank[node], node = position, tree.parents[node]
    unexplained = set(read)
    ties_cut, use_root = policy["ties"] == "prune", policy["root_window"] == "shared"

    def replay(node: int, alpha: float, beta: float) -> float:
        if node in tree.leaves:
            unexplained.discard(node)
            return tree.values[node]
        maximising = tree.players[node] == MAX
        for child in sorted(tree.branches[node], key=lambda child: rank.get(child, inf)):
            value = replay(child, alpha, beta)
            over, under = (value, beta) if maximising else (alpha, value)
            if over > under or (ties_cut and over == under):
                return beta if maximising else alpha
            if node or use_root:
                alpha, beta = (max(alpha, value), beta) if maximising else (alpha, min(beta, value))
        return alpha if maximising else beta

    replay(0, -inf, inf)
    return not unexplained
