"""Telling a search that orders its moves by their estimates.

To sort a node's children it reads them all, and at the last ply those are leaves. On one small tree
that looks just like a missing cut. So ordering is told by what it does further up, on all trees.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence

from grader.domains.trees.shape import Tree
from grader.domains.trees.worlds.notation import MAX, MIN


def players_that_order(searches: Iterable[tuple[Tree, Sequence[int]]]) -> frozenset[str]:
    """Those at whose inner nodes every child is estimated before any is searched, given each tree
    with its reads. The root often has a loop of its own, and does not count."""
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
    """For each node with several inner children, as the search first reads below one of those:
    its player, and whether all of them had been estimated by then."""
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


def after_sorting(tree: Tree, trace: Sequence[int], ordering: Collection[str]) -> tuple[int, ...]:
    """The leaves that the search itself read, if it first read each once to sort it."""
    looked_at: set[int] = set()
    reads: dict[int, None] = {}
    for node in trace:
        if node in looked_at or tree.players[tree.parents[node]] not in ordering:
            reads[node] = None
        looked_at.add(node)
    return tuple(reads)
