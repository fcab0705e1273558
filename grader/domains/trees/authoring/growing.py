"""Growing a family's trees for two players, at random or from its pattern."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from math import ceil, floor
from typing import NamedTuple

from grader.core.dice import Dice
from grader.domains.trees.authoring.families import Family
from grader.domains.trees.authoring.shrinking import value_of
from grader.domains.trees.worlds.notation import CHANCE, MAX, MIN, Node, from_notation, opponent

Values = Callable[[], float]


class Planting(NamedTuple):
    """`rivals` is -1 to set the pattern among slightly worse moves, and 1 beside a better one."""

    plies_down: int
    rivals: int = 0


def plantings(asks_value: bool) -> list[Planting]:
    """A pattern is planted at the root, one ply down for MIN, and two plies down for an inner MAX.
    Where only a move is returned, a wrong value down there shows only if it changes the move."""
    sides = (0,) if asks_value else (-1, 1)
    return [Planting(0), *(Planting(plies, side) for plies in (1, 2) for side in sides)]


def among_rivals(root: Node, side: int, *, whole: bool) -> Node:
    """Give a root that has one move others, so close in value that any error reorders them."""
    if not side:
        return root
    (move,) = root.children
    worth, nodes = value_of(move, None), list(move.walk())
    gaps = [abs(node.value - worth) for node in nodes if not node.children and node.value != worth]
    gap = min([*gaps, 0.5 if any(node.odds for node in nodes) else 2])
    step = next((10**-digits for digits in range(7) if 10**-digits < gap), 1e-7)
    upwards = (side > 0) == (root.player == MAX)
    target = round(worth + (step if upwards else -step), 9)
    if whole:
        target = ceil(target) if upwards else floor(target)

    def one_line(node: Node) -> Node:
        if not node.children:
            return Node(node.player, target)
        deepest = one_line(max(node.children, key=Node.height))
        return node._replace(children=(deepest,), odds=(1.0,) if node.player == CHANCE else ())

    rival = one_line(move)
    return root._replace(children=(rival, move, rival) if side < 0 else (move, rival, move))


def grow(family: Family, index: int, dice: Dice, value: Values, least_height: int = 0) -> Node:
    height = dice.between(*family.heights)
    root = _grow(family, family.root, height and max(height, least_height), dice, value, True)
    if family.most_leaves:
        root = _thinned(root, family.most_leaves, dice)
    if family.name == "one sign" and index % 2:
        return _with_values(root, lambda node: -node.value)
    return root


def _grow(
    family: Family, player: str, height: int, dice: Dice, value: Values, is_root: bool
) -> Node:
    if not height or (family.early_end and not is_root and dice.chance(family.early_end)):
        return Node(player, value())
    width = max(dice.between(*family.widths), 2 if is_root else 1)
    children = []
    for position in range(width):
        # The root's middle child always repeats, so that no seed misses the target.
        again = height > 1 and family.repeat_turn > 0
        again = again and ((is_root and position == 1) or dice.chance(family.repeat_turn))
        mover = player if again else opponent(player)
        children.append(_grow(family, mover, height - 1, dice, value, is_root=False))
    return Node(player, value(), tuple(children))


def _thinned(root: Node, most_leaves: int, dice: Dice) -> Node:
    """Whole subtrees go, as the last ply must stay wide enough for cuts."""
    while sum(not node.children for node in root.walk()) > most_leaves:
        if not (paths := list(_spare_subtrees(root, fewest_moves=2))):
            break
        root = _without(root, dice.pick(paths))
    return root


def _spare_subtrees(node: Node, fewest_moves: int = 1) -> Iterator[tuple[int, ...]]:
    """Each as the positions of the moves that lead to it."""
    for position, child in enumerate(node.children):
        if child.children and len(node.children) > fewest_moves:
            yield (position,)
        yield from ((position, *path) for path in _spare_subtrees(child))


def _without(node: Node, path: Sequence[int]) -> Node:
    position, *rest = path
    children = list(node.children)
    children[position : position + 1] = [_without(children[position], rest)] if rest else []
    return node._replace(children=tuple(children))


def plant(family: Family, plies_down: int, dice: Dice, largest: int, value: Values) -> Node:
    sizes: list[int] = [0]
    if family.linear:
        start, step = dice.between(0, 9), dice.pick((1, 3, 5))
        sizes += [start + step * number for number in range(1, 13)]
    while len(sizes) <= 12:
        sizes.append(sizes[-1] + dice.between(1, 8))
    # MIN facing negated values is in the position that MAX was in.
    sign = -1 if (plies_down % 2 == 1) != (family.root == MIN) else 1

    def spread(node: Node) -> float:
        if node.children:
            return value()
        if family.exact:
            return sign * node.value
        size = family.magnitude(sizes[abs(int(node.value))], largest) if node.value else 0
        return sign * size if node.value > 0 else -sign * size

    written = family.pattern
    for _ in range(plies_down):
        written = [written]
    return _with_values(from_notation(written, family.root), spread)


def _with_values(node: Node, new_value: Callable[[Node], float]) -> Node:
    children = tuple([_with_values(child, new_value) for child in node.children])
    return Node(node.player, new_value(node), children, node.odds)


def continue_below(node: Node, plies: int, dice: Dice, value: Values) -> Node:
    """Let most games go on past the depth limit, `plies` below this node, to other values."""
    if plies:
        children = [continue_below(child, plies - 1, dice, value) for child in node.children]
        return Node(node.player, node.value, tuple(children), node.odds)
    roll = dice.fraction()
    if roll < 0.2:
        return node
    ending: Sequence[Node] = (Node(node.player, value()),) if roll > 0.7 else ()
    return Node(node.player, node.value, (Node(opponent(node.player), value(), tuple(ending)),))
