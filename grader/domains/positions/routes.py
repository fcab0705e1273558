"""Working out at which nodes a search made its reads.

A read names a state, and a state can stand at several nodes of a tree. A *route* puts each read at
one of them, in a way that a depth-first search could have taken: it leaves a node only once the
node is settled, and never goes back in. Code is at fault only if it is so on every route.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

from grader.domains.positions.tree import PositionTree
from grader.domains.trees.proof import Knowledge, must_cut
from grader.domains.trees.settings import PruningPolicy
from grader.domains.trees.worlds.notation import MAX, MIN

# Looking for a route is given up after so many steps for each read, and a few more.
_STEPS_PER_READ, _SPARE_STEPS = 12, 300


class TooAmbiguous(Exception):
    pass


class Route(NamedTuple):
    """
    nodes  one for each read of a leaf that is `seen`
    waste  "excused" if it is no more than the weakest permitted search would read
    """

    nodes: Sequence[int]
    waste: Literal["none", "excused", "some"]


def kindest_route(
    tree: PositionTree, trace: Iterable[int], policy: PruningPolicy, sorting: Collection[str]
) -> Route | None:
    """None if the search is not depth-first, or if there is no telling. A search may remember what
    it has read, so only the first read of a state can be waste."""
    use_root = policy.root_window == "shared"

    def is_wasted(finder: _Finder, leaf: int) -> bool:
        parent = tree.parents[leaf]
        window = finder.read.window(
            parent if tree.players[parent] in sorting else leaf, use_root=use_root
        )
        return must_cut(window.alpha, window.beta, policy)

    def is_wasted_in_every_style(finder: _Finder, leaf: int) -> bool:
        """A fail-hard search that keeps ties cuts only at a leaf that lies beyond both bounds."""
        parent = tree.parents[leaf]
        if policy.ties == "prune":
            return is_wasted(finder, leaf)
        if tree.players[parent] in sorting:
            return False
        certain, possible = (
            finder.read.window(parent, use_root=use_root),
            finder.known.window(parent),
        )
        if tree.players[parent] == MAX:
            return finder.read.low[parent] > max(certain.beta, possible.alpha)
        return finder.read.high[parent] < min(certain.alpha, possible.beta)

    reads = [state for state in trace if state in tree.seen]
    try:
        if (nodes := _Finder(tree, reads, True, is_wasted).route()) is not None:
            return Route(nodes, "none")
        if (nodes := _Finder(tree, reads, True, is_wasted_in_every_style).route()) is not None:
            return Route(nodes, "excused")
        if (nodes := _Finder(tree, reads, True).route()) is not None:
            return Route(nodes, "some")
    except TooAmbiguous:
        pass
    return None


def shows_a_cache(tree: PositionTree, trace: Sequence[int]) -> bool:
    """Whether the search did without a read that any search with no memory would have made."""
    reads = [state for state in trace if state in tree.seen]
    try:
        if _Finder(tree, reads, False).route() is not None:
            return False
        if _Finder(tree, reads, True).route() is not None:
            return True
    except TooAmbiguous:
        return False
    # It searches some nodes again, with other windows. Without a cache it would repeat far more.
    return max(tree.leaf_reads(trace).values()) <= 2


class _Finder:
    """Tries routes by backtracking.

    remembers  whether one read settles every node at which the state stands
    read       the least that the search knows: the reads, each at its own node
    known      the most that it can know
    """

    def __init__(
        self,
        tree: PositionTree,
        reads: Sequence[int],
        remembers: bool,
        is_forbidden: Callable[[_Finder, int], bool] = lambda finder, leaf: False,
    ) -> None:
        self._tree, self._reads, self._remembers = tree, reads, remembers
        self._is_forbidden = is_forbidden
        self._first = {state: at for at, state in reversed(list(enumerate(reads)))}
        self.read = Knowledge(tree)
        self.known = Knowledge(tree, tree.leaves - tree.seen, tree.bounds)
        # How many of the leaves below each node have been read.
        self._entered = [0] * tree.size

    def route(self) -> list[int] | None:
        nodes: list[int] = []
        choices: list[Iterator[int]] = []
        for _ in range(_STEPS_PER_READ * len(self._reads) + _SPARE_STEPS):
            if len(nodes) < len(self._reads):
                choices.append(self._steps(len(nodes), nodes[-1] if nodes else 0))
            elif self._remembers or any(map(self.known.proves_best, self._tree.branches[0])):
                return nodes
            while choices and (node := next(choices[-1], None)) is None:
                choices.pop()
            if not choices:
                return None
            nodes[len(choices) - 1 :] = [node]  # type: ignore[list-item]
        raise TooAmbiguous

    def _steps(self, at: int, last: int) -> Iterator[int]:
        """Each node at which this read can be made. It counts as made there until the next is asked
        for. `last` is the node of the read before."""
        tree, state = self._tree, self._reads[at]
        path = tree.path(last)
        copies = [(self._fork(node, path), node) for node in tree.copies[state]]
        for fork, node in sorted(each for each in copies if each[0] >= 0):
            if self._entered[node]:
                yield node  # A search that sorts a node's moves reads them twice.
                continue
            if not all(map(self._is_settled, path[1:fork])):
                return
            is_first = self._first[state] == at
            if is_first and self._is_forbidden(self, node):
                continue
            learnt = [node] if not self._remembers else tree.copies[state] if is_first else []
            self._note(node, learnt, 1)
            yield node
            self._note(node, learnt, -1)

    def _fork(self, node: int, path: Sequence[int]) -> int:
        """How far up `path` the search must go to reach this leaf. -1 if it has left that part."""
        above = self._tree.parents[node]
        while above > 0 and not self._entered[above]:
            above = self._tree.parents[above]
        return path.index(above) if above in path else -1

    def _is_settled(self, node: int) -> bool:
        known = self.known
        alpha, beta, *_ = known.window(node)
        return max(alpha, known.low[node]) >= min(beta, known.high[node])

    def _note(self, node: int, learnt: Iterable[int], change: int) -> None:
        for above in self._tree.path(node):
            self._entered[above] += change
        (self.read.learn if change > 0 else self.read.forget)(node)
        for leaf in learnt:
            (self.known.learn if change > 0 else self.known.forget)(leaf)


def nodes_read(tree: PositionTree, trace: Iterable[int], route: Route | None) -> tuple[int, ...]:
    """For a picture: a node for every read. Off the route, it is the one nearest to the last."""
    on_route, nodes = iter(route.nodes if route else ()), {0: None}
    is_root_read = False
    for state in (each for each in trace if each < tree.size):
        if route and state in tree.seen:
            node = next(on_route)
        else:
            path = set(tree.path(next(reversed(nodes))))
            copies = [each for each in tree.copies[state] if each not in nodes] or [state]
            node = max(copies, key=lambda each: len(path.intersection(tree.path(each))))
        nodes.setdefault(node)
        is_root_read |= node == 0
    return tuple(nodes)[0 if is_root_read else 1 :]


def last_choices(tree: PositionTree, trace: Iterable[int]) -> int:
    """How many positions just above the limit had leaves read. To sort such a position's moves, a
    search reads all of its leaves, so these positions show what is saved better than leaves do."""
    leaves = nodes_read(tree, tree.leaf_reads(trace), None)
    return len({tree.states[tree.parents[leaf]] for leaf in leaves})


def players_that_sort(searches: Iterable[tuple[PositionTree, Sequence[int]]]) -> frozenset[str]:
    """As `proof.players_that_sort`, but a read counts against a player only if it does so at every
    node where its state stands."""
    possible, is_shown = {MAX, MIN}, False
    for tree, trace in searches:
        known: set[int] = set()
        for state in dict.fromkeys(each for each in trace if each < tree.size):
            by_copy = [list(_choices_above(tree, node, known)) for node in tree.copies[state]]
            for player in list(possible):
                if all((player, False) in choices for choices in by_copy):
                    possible.remove(player)
                elif all((player, True) in choices for choices in by_copy):
                    is_shown = True
            if not possible:
                return frozenset()
            known.add(state)
    return frozenset(possible if is_shown else ())


def _choices_above(tree: PositionTree, read: int, known: set[int]) -> Iterator[tuple[str, bool]]:
    """The root often has a loop of its own, so it counts only if it is sorted."""
    for node in tree.path(read)[2:]:
        inner = [tree.states[child] for child in tree.branches[node] if child not in tree.leaves]
        if len(inner) > 1 and (node or known.issuperset(inner)):
            yield tree.players[node], known.issuperset(inner)
