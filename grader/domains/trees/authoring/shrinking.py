"""Simpler versions of a tree: fewer nodes first, then plainer values."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from math import fsum, gcd

from grader.domains.trees.shape import Tree
from grader.domains.trees.worlds.notation import CHANCE, MAX, Node, even_odds, opponent

Candidate = tuple[Node, int | None]


def complexity(root: Node, depth: int | None) -> tuple[float, ...]:
    """A sort key by which simpler trees come first."""
    nodes = list(root.walk())
    return (
        sum(not node.children for node in nodes),
        len(nodes),
        depth or 0,
        sum(len(repr(node.value)) + len(set(node.odds)) for node in nodes),
        sum(abs(node.value) for node in nodes),
    )


def candidates(root: Node, depth: int | None) -> Iterator[Candidate]:
    # A mistake that undoes itself the second time shows again only four plies further down.
    for plies in (4, 2):
        if depth is None or depth > plies:
            for deeper in _below(root, plies):
                if deeper.children and deeper.player == root.player:
                    yield deeper, _less(depth, plies)
    for smaller in _without_a_child(root):
        yield smaller, depth
    if depth is not None:
        yield cut(root, depth), depth
        if depth > 1:
            yield cut(root, depth - 1), depth - 1
            yield with_exact_estimates(root, depth - 1, depth), depth - 1
            yield root, depth - 1
    for smaller in _with_a_shortcut(root, depth):
        yield smaller, depth
    for plainer in _plainer(root, depth):
        yield plainer, depth
    for fairer in _with_even_odds(root):
        yield fairer, depth


def _less(depth: int | None, plies: int) -> int | None:
    return depth - plies if depth else depth


def _below(node: Node, plies: int) -> list[Node]:
    return [n for child in node.children for n in _below(child, plies - 1)] if plies else [node]


def smaller_subtrees(node: Node) -> Iterator[Node]:
    yield from _without_a_child(node)
    yield from _with_a_shortcut(node, None)


def _replacing(node: Node, position: int, *new: Node) -> Node:
    children = node.children
    return node._replace(children=(*children[:position], *new, *children[position + 1 :]))


def without_child(node: Node, position: int) -> Node:
    """Even odds stay even. Otherwise a neighbour takes the outcome's share, to keep them round."""
    odds = list(node.odds)
    if len(set(odds)) > 1:
        share = odds.pop(position)
        odds[position - 1] = round(odds[position - 1] + share, 12)
    elif odds:
        odds = list(even_odds(len(odds) - 1))
    return _replacing(node, position)._replace(odds=tuple(odds))


def _with_even_odds(node: Node) -> Iterator[Node]:
    if len(set(node.odds)) > 1:
        yield node._replace(odds=even_odds(len(node.odds)))
    for position, child in enumerate(node.children):
        for fairer in _with_even_odds(child):
            yield _replacing(node, position, fairer)


def _without_a_child(node: Node) -> Iterator[Node]:
    if len(node.children) > 1:
        for position in reversed(range(len(node.children))):
            yield without_child(node, position)
    for position, child in enumerate(node.children):
        for smaller in _without_a_child(child):
            yield _replacing(node, position, smaller)


def _with_a_shortcut(node: Node, depth: int | None) -> Iterator[Node]:
    """Replaces one subtree by its value, by an outcome, or by a subtree two plies further down."""
    below = _less(depth, 1)
    for position, child in enumerate(node.children):
        if child.children:
            yield _replacing(node, position, Node(opponent(node.player), value_of(child, below)))
        if child.player == CHANCE:
            yield from (_replacing(node, position, outcome) for outcome in child.children)
        for grandchild in child.children:
            for deeper in grandchild.children:
                if deeper.children and deeper.player == child.player:
                    yield _replacing(node, position, deeper)
        for smaller in _with_a_shortcut(child, below):
            yield _replacing(node, position, smaller)


def value_of(node: Node, depth: int | None) -> float:
    if depth == 0 or not node.children:
        return node.value
    values = [value_of(child, _less(depth, 1)) for child in node.children]
    if node.player == CHANCE:
        return _tidy(fsum(odds * value for odds, value in zip(node.odds, values, strict=True)), 9)
    return max(values) if node.player == MAX else min(values)


def with_exact_estimates(node: Node, plies: int, depth: int) -> Node:
    """Nodes `plies` down take their backed-up values as their estimates."""
    if not plies:
        return node._replace(value=value_of(node, depth))
    return node._replace(
        children=tuple(with_exact_estimates(c, plies - 1, depth - 1) for c in node.children)
    )


def cut(node: Node, plies: int) -> Node:
    if not plies:
        return node._replace(children=(), odds=())
    return node._replace(children=tuple(cut(child, plies - 1) for child in node.children))


def without_estimates(node: Node, kept_plies: Collection[int] = (), ply: int = 0) -> Node:
    children = tuple(without_estimates(child, kept_plies, ply + 1) for child in node.children)
    value = 0 if children and ply not in kept_plies else node.value
    return Node(node.player, value, children, node.odds)


def _translated(node: Node, values: Mapping[float, float]) -> Node:
    """An estimate of 0 stays 0, so that the notation can still leave it out."""
    children = tuple(_translated(child, values) for child in node.children)
    value = 0 if children and not node.value else values[node.value]
    return Node(node.player, value, children, node.odds)


def _plainer(root: Node, depth: int | None) -> Iterator[Node]:
    """The tree with simpler numbers. They keep their order, as new ties would blur the example."""
    yield without_estimates(root, () if depth is None else (depth,))
    for ply in range(root.height()):
        if ply != depth:
            yield without_estimates(root, set(range(root.height())) - {ply})
    values = sorted({node.value for node in root.walk() if node.value or not node.children})
    below, above = [v for v in values if v < 0], [v for v in values if v > 0]
    if any(node.odds for node in root.walk()) and all(type(value) is int for value in values):
        # Averages depend on proportions, which ranks do not keep.
        unit = gcd(*(int(value - values[0]) for value in values)) or 1
        yield _translated(root, {value: (value - values[0]) // unit + 1 for value in values})
    ranks = {value: rank for rank, value in enumerate(values, 1)}
    signed: dict[float, float] = {value: rank - len(below) for rank, value in enumerate(below)}
    signed |= {value: rank for rank, value in enumerate(above, 1)} | {0: 0}
    scales = (1, 0.25, 0.1, 0.01, 0.001, 0.0001, *(10**power for power in range(2, 9)))
    biggest = max(map(abs, values))
    for table in (ranks, signed):
        for scale in scales:
            new = {value: _tidy(rank * scale) for value, rank in table.items()}
            if scale == 1 or max(map(abs, new.values())) <= max(biggest, 2):
                yield _translated(root, new)


def _tidy(value: float, digits: int = 6) -> float:
    return int(value) if value == int(value) else round(value, digits)


def with_extreme_unread_leaves(tree: Tree, reads: tuple[int, ...], largest: int) -> Iterator[Tree]:
    """The tree with its unread leaves set above all the others, and then below them."""
    unread = tree.leaves.difference(reads)

    def rebuild(node: int, extreme: int) -> Node:
        children = tuple(rebuild(child, extreme) for child in tree.children[node])
        value = extreme if node in unread else tree.values[node]
        return tree.nodes[node]._replace(value=value, children=children)

    above, below = int(max(tree.values)) + 1, int(min(tree.values)) - 1
    for extreme in (min(above, largest), max(below, -largest)):
        yield Tree(rebuild(0, extreme), tree.depth, shared=tree.shared, agents=tree.agents)
