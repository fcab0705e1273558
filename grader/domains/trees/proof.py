"""What the leaves that were read prove, and which of them could not have mattered.

`low` and `high` are a node's minimax values with every unread leaf at -inf and at +inf.
At a chance node they are averages, so comparisons allow the tree's tolerance.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import lru_cache
from math import fsum, inf, isclose
from typing import NamedTuple

from grader.domains.trees.settings import PruningPolicy
from grader.domains.trees.shape import Tree
from grader.domains.trees.worlds.notation import CHANCE, MAX, MIN

# In a tree with this many inner nodes, iterative deepening prunes some of them in every round.
_TOO_MANY_TO_OPEN = 60


class Window(NamedTuple):
    """Alpha and beta at a leaf, and the ancestors at which they were secured (-1 for none)."""

    alpha: float = -inf
    beta: float = inf
    alpha_at: int = -1
    beta_at: int = -1


def average(tree: Tree, node: int, values: Iterable[float]) -> float:
    return fsum(odds * value for odds, value in zip(tree.nodes[node].odds, values, strict=True))


class Knowledge:
    """`bounds` are the least and the most that an unread leaf is known to be worth."""

    def __init__(
        self, tree: Tree, reads: Iterable[int] = (), bounds: tuple[float, float] = (-inf, inf)
    ) -> None:
        self.tree, self._bounds = tree, bounds
        self.low = [bounds[0]] * tree.size
        self.high = [bounds[1]] * tree.size
        if known := tree.leaves.intersection(reads):
            for leaf in known:
                self.low[leaf] = self.high[leaf] = tree.values[leaf]
            for node in reversed(range(tree.size)):
                if tree.branches[node]:
                    self._back_up(node)

    def _back_up(self, node: int) -> bool:
        below = self.tree.branches[node]
        lows, highs = self.low[below.start : below.stop], self.high[below.start : below.stop]
        player = self.tree.players[node]
        if player == CHANCE:
            low, high = average(self.tree, node, lows), average(self.tree, node, highs)
        else:
            low, high = (max(lows), max(highs)) if player == MAX else (min(lows), min(highs))
        changed = low != self.low[node] or high != self.high[node]
        self.low[node], self.high[node] = low, high
        return changed

    def learn(self, leaf: int) -> None:
        self.low[leaf] = self.high[leaf] = self.tree.values[leaf]
        self._back_up_from(leaf)

    def forget(self, leaf: int) -> None:
        self.low[leaf], self.high[leaf] = self._bounds
        self._back_up_from(leaf)

    def _back_up_from(self, leaf: int) -> None:
        node = self.tree.parents[leaf]
        while node >= 0 and self._back_up(node):
            node = self.tree.parents[node]

    def window(self, leaf: int, *, use_root: bool = True) -> Window:
        """What MAX and MIN are sure of by leaving the path to this leaf, below the last chance
        node on it."""
        tree = self.tree
        alpha, beta, alpha_at, beta_at = -inf, inf, -1, -1
        node, parent = leaf, tree.parents[leaf]
        while parent > 0 or (parent == 0 and use_root):
            if tree.players[parent] == MAX:
                for other in tree.branches[parent]:
                    if other != node and self.low[other] > alpha:
                        alpha, alpha_at = self.low[other], parent
            elif tree.players[parent] == CHANCE:
                break
            else:
                for other in tree.branches[parent]:
                    if other != node and self.high[other] < beta:
                        beta, beta_at = self.high[other], parent
            node, parent = parent, tree.parents[parent]
        return Window(alpha, beta, alpha_at, beta_at)

    def narrowest_window(self, leaf: int) -> Window:
        """A leaf goes unread when a chance node above it is pruned, whatever its own window."""
        windows, node = [self.window(leaf)], leaf
        while self.tree.tolerance and (node := self.tree.parents[node]) > 0:
            if self.tree.players[node] == CHANCE:
                windows.append(self.window(node))
        return min(windows, key=lambda window: window.beta - window.alpha)

    @property
    def proves_value(self) -> bool:
        return self.high[0] == self.low[0] or self.high[0] - self.low[0] <= self.tree.tolerance

    def proves_best(self, child: int) -> bool:
        others = [other for other in self.tree.branches[0] if other != child]
        slack = self.tree.tolerance
        if self.tree.players[0] == MAX:
            return all(self.low[child] + slack >= self.high[other] for other in others)
        return all(self.high[child] - slack <= self.low[other] for other in others)


@lru_cache(maxsize=1024)
def backed_up_values(tree: Tree) -> Sequence[float]:
    return Knowledge(tree, tree.leaves).low


def best_children(tree: Tree) -> list[int]:
    values = backed_up_values(tree)
    return [
        child
        for child in tree.branches[0]
        if isclose(values[child], values[0], rel_tol=0, abs_tol=tree.tolerance)
    ]


def best_moves(tree: Tree, tie_break: str = "any") -> list[str]:
    """The root's best moves, or the one of them that the rule for ties asks for."""
    children = best_children(tree)
    best = [move for move, child in tree.moves[0].items() if child in children]
    return {"any": best, "first": best[:1], "last": best[-1:]}[tie_break]


def leaf_reads(tree: Tree, reads: Iterable[int]) -> list[int]:
    return [node for node in reads if node in tree.leaves]


class Breach(NamedTuple):
    """A leaf at which a search broke the pruning policy, or a pruned node that it walked into."""

    reason: str  # "wasted", "skipped", "order" or "walked"
    node: int
    window: Window


def must_cut(alpha: float, beta: float, policy: PruningPolicy, tolerance: float = 0) -> bool:
    return alpha > beta + tolerance or (policy.ties == "prune" and alpha == beta)


def wastes(
    tree: Tree, reads: Sequence[int], policy: PruningPolicy, sorting: Collection[str]
) -> Iterator[Breach]:
    """Each leaf that was read although it could not matter. Where a player in `sorting` moves,
    all the children are read to sort them, so it is their parent that must have mattered."""
    known = Knowledge(tree)
    for leaf in leaf_reads(tree, reads):
        parent = tree.parents[leaf]
        node = parent if parent >= 0 and tree.players[parent] in sorting else leaf
        window = known.window(node, use_root=policy.root_window == "shared")
        if must_cut(window.alpha, window.beta, policy, tree.tolerance):
            yield Breach("wasted", leaf, window)
        known.learn(leaf)


def walked(tree: Tree, reads: Sequence[int], opened: Collection[int]) -> list[int]:
    """The nodes from which the search made a move, though it read nothing there or below.

    An estimate of the node itself counts as a read, since an early round of iterative deepening
    may make a node's children before it sees that it has to stop. That excuse does not hold for a
    search that opened every node of a large tree.
    """
    if not opened:
        return []
    inner = [node for node in range(tree.size) if node not in tree.leaves]
    is_whole = len(inner) >= _TOO_MANY_TO_OPEN and all(node in opened for node in inner)
    used = {-1}
    for read in reads:
        node = tree.parents[read] if is_whole and read not in tree.leaves else read
        while node not in used:
            used.add(node)
            node = tree.parents[node]
    return [node for node in range(1, tree.size) if node in opened and node not in used]


def first_walk(tree: Tree, reads: Sequence[int], opened: Collection[int]) -> Breach | None:
    if not (nodes := walked(tree, reads, opened)):
        return None
    return Breach("walked", nodes[0], Knowledge(tree, reads).window(nodes[0]))


def first_forbidden_skip(tree: Tree, reads: Sequence[int], policy: PruningPolicy) -> Breach | None:
    """A leaf read out of turn or skipped, where the policy leaves no such freedom."""
    in_turn, ties_kept = policy.order == "given", policy.ties == "keep"
    if not (in_turn or ties_kept):
        return None
    read = leaf_reads(tree, reads)
    unread = tree.leaves.difference(read)
    known = Knowledge(tree, () if in_turn else read)
    sequence = iter(read)
    for leaf in tree.leaves_in_order():
        if leaf in unread:
            window = known.narrowest_window(leaf)
            still_open = window.alpha + tree.tolerance < window.beta
            if still_open or (ties_kept and window.alpha == window.beta):
                return Breach("skipped", leaf, window)
        elif in_turn:
            if (actual := next(sequence)) != leaf:
                return Breach("order", actual, known.window(actual))
            known.learn(leaf)
    return None


def within_clamped_replay(tree: Tree, reads: Sequence[int], policy: PruningPolicy) -> bool:
    """Whether the weakest permitted search, taking moves in the student's own order, would read
    all that the student read. It clamps values to the window, and so misses some cuts."""
    read = leaf_reads(tree, reads)
    rank: dict[int, int] = {}
    for position, node in enumerate(read):
        while node >= 0 and node not in rank:
            rank[node], node = position, tree.parents[node]
    unexplained = set(read)
    ties_cut, use_root = policy.ties == "prune", policy.root_window == "shared"

    def replay(node: int, alpha: float, beta: float) -> float:
        if node in tree.leaves:
            unexplained.discard(node)
            return tree.values[node]
        if tree.players[node] == CHANCE:
            return average(tree, node, [replay(child, -inf, inf) for child in tree.branches[node]])
        maximising = tree.players[node] == MAX
        for child in sorted(tree.branches[node], key=lambda child: rank.get(child, inf)):
            value = replay(child, alpha, beta)
            over, under = (value, beta) if maximising else (alpha, value)
            if over > under + tree.tolerance or (ties_cut and over == under):
                return beta if maximising else alpha
            if node or use_root:
                alpha, beta = (max(alpha, value), beta) if maximising else (alpha, min(beta, value))
        return alpha if maximising else beta

    replay(0, -inf, inf)
    return not unexplained


def players_that_sort(searches: Iterable[tuple[Tree, Sequence[int]]]) -> frozenset[str]:
    """The players at whose inner nodes every child is estimated before any is searched, given each
    tree with its reads. The root often has a loop of its own, and does not count.

    To sort a node's children a search reads them all, and at the last ply those are leaves. On one
    small tree that looks just like a missing cut. So look further up, and on all of the trees.
    """
    possible, shown = {MAX, MIN}, set()
    for tree, reads in searches:
        for player, is_ordered in _choices(tree, reads):
            if is_ordered:
                shown.add(player)
            else:
                possible.discard(player)
        if not possible:
            break
    return frozenset(possible & shown)


def _choices(tree: Tree, reads: Sequence[int]) -> Iterator[tuple[str, bool]]:
    """For each node with several inner children, its player, and whether all of those children had
    been estimated when the search first read below one of them."""
    known: set[int] = set()
    searched: set[int] = set()
    for read in reads:
        node = tree.parents[max(tree.parents[read], 0)]
        while node > 0 and node not in searched:
            searched.add(node)
            children = tree.branches[node] if node < tree.size else range(0)
            inner = [child for child in children if child not in tree.leaves]
            if len(inner) > 1:
                yield tree.players[node], known.issuperset(inner)
            node = tree.parents[node]
        known.add(read)


def after_sorting(tree: Tree, trace: Sequence[int], sorting: Collection[str]) -> tuple[int, ...]:
    """The reads that are left once each first look at a node, made to sort it, is set aside."""
    looked_at: set[int] = set()
    reads: dict[int, None] = {}
    for node in trace:
        if node in looked_at or tree.players[tree.parents[node]] not in sorting:
            reads[node] = None
        looked_at.add(node)
    return tuple(reads)
