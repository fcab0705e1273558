"""Simpler versions of a tree: fewer nodes first, then plainer values."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping

from grader.kinds.tree.shape import MAX, Node, Tree, opponent

Candidate = tuple[Node, int | None]


def complexity(root: Node, depth: int | None) -> tuple[float, ...]:
    nodes = list(root.walk())
    return (
        sum(not node.children for node in nodes),
        len(nodes),
        depth or 0,
        sum(len(repr(node.value)) for node in nodes),
        sum(abs(node.value) for node in nodes),
    )


def simpler_trees(tree: Tree) -> Iterator[Tree]:
    """Each is strictly less complex than `tree`, so shrinking ends."""
    limit = complexity(tree.root, tree.depth)
    seen = set()
    for candidate in _candidates(tree.root, tree.depth):
        if candidate not in seen and complexity(*candidate) < limit:
            seen.add(candidate)
            yield Tree(*candidate)


def _candidates(root: Node, depth: int | None) -> Iterator[Candidate]:
    if depth is None or depth > 2:
        for child in root.children:
            for grandchild in child.children:
                if grandchild.children and grandchild.player == root.player:
                    yield grandchild, depth and depth - 2
    for smaller in _without_a_child(root):
        yield smaller, depth
    if depth is not None:
        yield _cut(root, depth), depth
        if depth > 1:
            yield _cut(root, depth - 1), depth - 1
            yield _settle(root, depth - 1, depth), depth - 1
            yield root, depth - 1
    for smaller in _with_a_shortcut(root, depth):
        yield smaller, depth
    for plainer in _plainer(root, depth):
        yield plainer, depth


def _replacing(node: Node, position: int, *new: Node) -> Node:
    children = node.children
    return node._replace(children=(*children[:position], *new, *children[position + 1 :]))


def _without_a_child(node: Node) -> Iterator[Node]:
    if len(node.children) > 1:
        for position in reversed(range(len(node.children))):
            yield _replacing(node, position)
    for position, child in enumerate(node.children):
        for smaller in _without_a_child(child):
            yield _replacing(node, position, smaller)


def _with_a_shortcut(node: Node, depth: int | None) -> Iterator[Node]:
    """One subtree gives way to its value, or to a subtree two plies further down."""
    below = depth and depth - 1
    for position, child in enumerate(node.children):
        if child.children:
            yield _replacing(node, position, Node(opponent(node.player), _value(child, below)))
        for grandchild in child.children:
            for deeper in grandchild.children:
                if deeper.children and deeper.player == child.player:
                    yield _replacing(node, position, deeper)
        for smaller in _with_a_shortcut(child, below):
            yield _replacing(node, position, smaller)


def _value(node: Node, depth: int | None) -> float:
    if depth == 0 or not node.children:
        return node.value
    values = [_value(child, depth and depth - 1) for child in node.children]
    return max(values) if node.player == MAX else min(values)


def _settle(node: Node, plies: int, depth: int) -> Node:
    """Nodes `plies` down take their backed-up values as their estimates."""
    if not plies:
        return node._replace(value=_value(node, depth))
    return node._replace(children=tuple(_settle(c, plies - 1, depth - 1) for c in node.children))


def _cut(node: Node, plies: int) -> Node:
    if not plies:
        return node._replace(children=())
    return node._replace(children=tuple(_cut(child, plies - 1) for child in node.children))


def _without_estimates(node: Node, kept_plies: Collection[int], ply: int = 0) -> Node:
    children = tuple(_without_estimates(child, kept_plies, ply + 1) for child in node.children)
    return Node(node.player, 0 if children and ply not in kept_plies else node.value, children)


def _translated(node: Node, values: Mapping[float, float]) -> Node:
    """An estimate of 0 is one that the notation leaves out, so it stays."""
    children = tuple(_translated(child, values) for child in node.children)
    return Node(node.player, 0 if children and not node.value else values[node.value], children)


def _plainer(root: Node, depth: int | None) -> Iterator[Node]:
    """Values keep their order throughout: new ties would blur what the tree shows."""
    yield _without_estimates(root, () if depth is None else (depth,))
    for ply in range(root.height()):
        yield _without_estimates(root, {*range(root.height())} - ({ply} - {depth}))
    values = sorted({node.value for node in root.walk() if node.value or not node.children})
    below, above = [v for v in values if v < 0], [v for v in values if v > 0]
    ranks = {value: rank for rank, value in enumerate(values, 1)}
    signed: dict[float, float] = {value: rank - len(below) for rank, value in enumerate(below)}
    signed |= {value: rank for rank, value in enumerate(above, 1)} | {0: 0}
    scales = (1, 0.25, 0.1, 0.01, 0.001, *(10**power for power in range(2, 9)))
    biggest = max(map(abs, values))
    for table in (ranks, signed):
        for scale in scales:
            new = {value: _tidy(rank * scale) for value, rank in table.items()}
            if scale == 1 or max(map(abs, new.values())) <= max(biggest, 2):
                yield _translated(root, new)


def _tidy(value: float) -> float:
    return int(value) if value == int(value) else round(value, 6)


def against_the_answer(tree: Tree, reads: tuple[int, ...], largest: int) -> Iterator[Tree]:
    """The tree with its unread leaves set above all the others, and then below them."""
    unread = tree.leaves.difference(reads)

    def rebuild(node: int, extreme: int) -> Node:
        children = tuple(rebuild(child, extreme) for child in tree.children[node])
        return Node(tree.players[node], extreme if node in unread else tree.values[node], children)

    yield Tree(rebuild(0, min(int(max(tree.values)) + 1, largest)), tree.depth)
    yield Tree(rebuild(0, max(int(min(tree.values)) - 1, -largest)), tree.depth)
