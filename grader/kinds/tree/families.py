"""Families of trees, each aimed at one kind of mistake.

Random trees show some mistakes only once in fifty tries. So a family starts with planted
patterns that show its target on every seed, and fills up with random trees for mistakes that
nobody has listed. Patterns read alike from both ends, as students may try moves in any order.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Any

from grader.dice import Dice
from grader.kinds.tree.shape import MAX, MIN, Node, Tree, from_notation, opponent

# Given dice and the largest size allowed, a source of values for one tree.
Palette = Callable[[Dice, int], Callable[[], float]]


def _between(low: int, high: int) -> Palette:
    return lambda dice, largest: lambda: dice.between(low, high)


def _few(dice: Dice, largest: int) -> Callable[[], float]:
    low = dice.between(-9, 7)
    return lambda: dice.between(low, low + 2)


def _fractions(dice: Dice, largest: int) -> Callable[[], float]:
    """All within one whole number, and sometimes very close, so that any rounding shows."""
    whole, scale = dice.between(-3, 2), dice.pick((100, 100, 10**7))
    return lambda: (whole * scale + dice.between(1, 99)) / scale


def _huge(dice: Dice, largest: int) -> Callable[[], float]:
    sign = dice.pick((-1, 1))
    return lambda: sign * (largest - dice.between(0, 99))


_MIXED = _between(-60, 60)


@dataclass(frozen=True)
class Family:
    """`needs` names a feature that the task must have. Heights and widths are ranges.

    pattern    a tree whose numbers give only signs and order
    magnitude  turns a pattern's numbers, after spreading, into the family's
    """

    name: str
    heights: tuple[int, int] = (2, 3)
    widths: tuple[int, int] = (2, 3)
    palette: Palette = _MIXED
    pattern: Any = None
    magnitude: Callable[[int, int], float] = lambda size, largest: size
    early_end: float = 0
    repeat_turn: float = 0
    root: str = MAX
    needs: str = ""


_CUT = [[2, 9, 2], [5], [2, 9, 2]]
_UNDER_THE_ROOT = [[[1], [3, 9, 3], [1]]]

FAMILIES = [
    Family("ordinary", pattern=[4, 3, 5, 1, 2]),
    Family("ties", palette=_few, heights=(2, 4), pattern=[[3, 1, 3], [3], [3, 1, 3]]),
    Family("zeros", palette=_between(-1, 1), pattern=[[-1, 9, -1], [0], [-1, 9, -1]]),
    Family("one sign", palette=_between(-90, -1), pattern=[[-6, -2], [-3, -1], [-5, -4]]),
    Family(
        "fractions",
        palette=_fractions,
        pattern=[[2, 9, 1], [4, 5], [3, 8, 1]],
        magnitude=lambda size, largest: (7 * size + 1) / 70_000,
    ),
    Family(
        "huge values",
        palette=_huge,
        pattern=[[-6, -2], [-3, -1], [-5, -4]],
        magnitude=lambda size, largest: largest - 99 + size,
    ),
    Family("single moves", heights=(3, 5), widths=(1, 2), pattern=[[[2]], [[7]], [[4]]]),
    Family("wide", heights=(1, 2), widths=(4, 7), pattern=[1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 11]),
    Family("deep", heights=(5, 6), widths=(2, 2), pattern=[[[[[[[[[[2, 1]]]]]]]]], 0]),
    Family("ragged", heights=(3, 5), early_end=0.35, pattern=[2, [[1, 3], 8, [6, 7]], [[9], 1], 1]),
    Family("MIN cuts", heights=(2, 2), widths=(3, 4), pattern=_CUT, needs="pruning"),
    Family(
        "MAX cuts",
        heights=(3, 3),
        pattern=[[[1]], [[8, 1, 8], [5], [8, 1, 8]], [[1]]],
        needs="pruning",
    ),
    Family(
        "deep cuts",
        heights=(4, 4),
        pattern=[_UNDER_THE_ROOT, [[[5]]], _UNDER_THE_ROOT],
        needs="pruning",
    ),
    Family("one ply", heights=(1, 1), widths=(2, 5), needs="depth"),
    Family("limit past the end", early_end=0.2, needs="depth"),
    Family("MIN at the root", root=MIN, pattern=_CUT, needs="min-root"),
    Family("repeated turns", heights=(3, 4), repeat_turn=0.5, needs="repeated-turns"),
    Family("finished game", heights=(0, 0), needs="finished-root"),
]

# A pattern is planted at the root, one ply down for MIN, and two plies down for an inner MAX.
PLANTED = 3
FEWEST_PER_FAMILY = PLANTED + 1


def families_for(features: Collection[str]) -> list[Family]:
    return [family for family in FAMILIES if not family.needs or family.needs in features]


def make_tree(family: Family, index: int, dice: Dice, largest: int, depth_limited: bool) -> Tree:
    """The family's `index`th tree, with no value larger than `largest` in size."""
    value = family.palette(dice, largest)
    if family.pattern is not None and index < PLANTED:
        root = _plant(family, index, dice, largest, value)
    else:
        root = _grow(family, family.root, dice.between(*family.heights), dice, value, is_root=True)
        if family.name == "one sign" and index % 2:
            root = _with_values(root, lambda node: -node.value)
    if not depth_limited:
        return Tree(root)
    height = root.height()
    if family.name == "limit past the end" or not height:
        return Tree(root, height + dice.between(1, 2))
    return Tree(_continue_below(root, height, dice, value), height)


def _grow(
    family: Family, player: str, height: int, dice: Dice, value: Callable[[], float], is_root: bool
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


def _plant(
    family: Family, plies_down: int, dice: Dice, largest: int, value: Callable[[], float]
) -> Node:
    sizes: list[int] = [0]
    for _ in range(12):
        sizes.append(sizes[-1] + dice.between(1, 8))
    # MIN facing negated values is in the position that MAX was in.
    sign = -1 if (plies_down % 2 == 1) != (family.root == MIN) else 1

    def spread(node: Node) -> float:
        if node.children:
            return value()
        size = family.magnitude(sizes[abs(int(node.value))], largest) if node.value else 0
        return sign * size if node.value > 0 else -sign * size

    written = family.pattern
    for _ in range(plies_down):
        written = [written]
    return _with_values(from_notation(written, family.root), spread)


def _with_values(node: Node, value_of: Callable[[Node], float]) -> Node:
    children = tuple([_with_values(child, value_of) for child in node.children])
    return Node(node.player, value_of(node), children)


def _continue_below(node: Node, plies: int, dice: Dice, value: Callable[[], float]) -> Node:
    """Let most games go on past the depth limit, `plies` below this node, to other values."""
    if plies:
        children = [_continue_below(child, plies - 1, dice, value) for child in node.children]
        return Node(node.player, node.value, tuple(children))
    roll = dice.fraction()
    if roll < 0.2:
        return node
    ending: Sequence[Node] = (Node(node.player, value()),) if roll > 0.7 else ()
    return Node(node.player, node.value, (Node(opponent(node.player), value(), tuple(ending)),))
