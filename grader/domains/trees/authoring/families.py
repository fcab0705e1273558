"""Families of trees, each aimed at one kind of mistake.

Random trees show some mistakes only once in fifty tries. So a family has a public pattern that
shows its mistake, and hidden random trees for mistakes that nobody has listed.
Patterns read alike from both ends, as students may try moves in any order.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from math import ceil, floor
from typing import Any, NamedTuple

from grader.core.dice import Dice
from grader.domains.trees.authoring.shrinking import value_of
from grader.domains.trees.worlds.notation import CHANCE, MAX, MIN, Node, from_notation, opponent
from reference.mistakes.features import Feature

# Draws the next value for a node.
Values = Callable[[], float]
# Given dice and the largest size allowed, the source of values for one tree.
Distribution = Callable[[Dice, int], Values]


def _between(low: int, high: int) -> Distribution:
    return lambda dice, largest: lambda: dice.between(low, high)


def _few(dice: Dice, largest: int) -> Values:
    low = dice.between(-9, 7)
    return lambda: dice.between(low, low + 2)


def _fractions(dice: Dice, largest: int) -> Values:
    """All within one whole number, and sometimes very close, so that any rounding shows."""
    whole, scale = dice.between(-3, 2), dice.pick((100, 100, 10**7))
    return lambda: (whole * scale + dice.between(1, 99)) / scale


def _huge(dice: Dice, largest: int) -> Values:
    sign = dice.pick((-1, 1))
    return lambda: sign * (largest - dice.between(0, 99))


_MIXED_SIGNS = _between(-60, 60)


@dataclass(frozen=True)
class Family:
    """`needs` names a feature that the task must have. Heights and widths are ranges.

    pattern      a tree whose numbers give only signs and order; `from_pattern` picks their sizes
    magnitude    turns such a size into one of the family's own
    linear       the sizes stay in proportion, as averages depend on more than order
    exact        the pattern's numbers are used as they are
    large        the pattern is large, so it is placed only at the root
    most_leaves  a random tree is thinned out to this many
    early_end    the chance that a game ends above the last ply
    repeat_turn  the chance that a player moves again
    """

    name: str
    heights: tuple[int, int] = (2, 3)
    widths: tuple[int, int] = (2, 3)
    values: Distribution = _MIXED_SIGNS
    pattern: Any = None
    magnitude: Callable[[int, int], float] = lambda size, largest: size
    linear: bool = False
    exact: bool = False
    large: bool = False
    most_leaves: int | None = None
    early_end: float = 0
    repeat_turn: float = 0
    root: str = MAX
    needs: Feature = Feature.NOTHING


# A search that takes any of these for a sure win, as 1 is in tic-tac-toe, stops too soon.
_ROUND_NUMBERS = [-100, -10, -1, 0, 1, 10, 100]
OWN_EVALUATION = "the evaluation function"
_CUT = [[2, 9, 2], [5], [2, 9, 2]]
_UNDER_THE_ROOT = [[[1], [3, 9, 3], [1]]]
_BIG_CUT = [2, [[8, 9], [7]], 2]
# A state that is met twice: first in a window that cuts it or its child short, then in an open one.
_TWICE = [5, 9, 5]
_CUT_STATE = [3, _TWICE, 3]
_CUT_BELOW_STATE = [3, [[_TWICE]], 3]

MOST_MOVES, MOST_PLIES = 40, 24


def _long_game(plies: int) -> Any:
    """Every ply is needed for the proof. MAX never gains by going on, so code that searches a move
    again when it is an improvement doubles its work only at MIN's turns."""
    return [plies // 2, [_long_game(plies - 2)], plies // 2] if plies else -1


def _many_moves(best: Any, other: int) -> list[Any]:
    half = MOST_MOVES // 2
    return [*[other] * half, best, *[other] * (half - 1)]


def _roll(*outcomes: Any, odds: tuple[float, ...] = ()) -> dict[str, Any]:
    return {"children": list(outcomes)} | ({"chance": odds} if odds else {"player": CHANCE})


def _with_chance(name: str, needs: Feature, *moves: Any) -> Family:
    """The moves are listed from the outside in, to the one in the middle."""
    return Family(name, (2, 4), pattern=[*moves, *moves[-2::-1]], linear=True, needs=needs)


FAMILIES = [
    Family("ordinary", pattern=[4, 3, 5, 1, 2]),
    Family("ties", values=_few, heights=(2, 4), pattern=[[3, 1, 3], [3], [3, 1, 3]]),
    Family("zeros", values=_between(-1, 1), pattern=[[-1, 9, -1], [1, 0, 1], [-1, 9, -1]]),
    Family("one sign", values=_between(-90, -1), pattern=[[-6, -2], [-3, -1], [-5, -4]]),
    Family(
        "fractions",
        values=_fractions,
        pattern=[[5, 1, 5], [4, 9], [6, 2, 6]],
        magnitude=lambda size, largest: size / 100_000,
        needs=Feature.FRACTIONS,
    ),
    Family(
        "huge values",
        values=_huge,
        pattern=[[-6, -2], [-3, -1], [-5, -4]],
        magnitude=lambda size, largest: largest - 99 + size,
    ),
    Family(
        "single moves",
        heights=(3, 5),
        widths=(1, 2),
        pattern=[[[2]], [[7]], [[4]]],
        needs=Feature.FREE_SHAPES,
    ),
    Family(
        "wide with round numbers",
        heights=(1, 2),
        widths=(4, 7),
        pattern=[*_ROUND_NUMBERS, 150, *_ROUND_NUMBERS[::-1]],
        exact=True,
    ),
    Family("deep", heights=(5, 6), widths=(2, 2), pattern=[[[[[[[[[[2, 1]]]]]]]]], 0]),
    Family(
        "long games",
        heights=(6, 8),
        widths=(1, 2),
        early_end=0.2,
        pattern=_long_game(MOST_PLIES),
        large=True,
        needs=Feature.LONG_GAMES,
    ),
    Family(
        "many moves",
        heights=(1, 1),
        widths=(6, 12),
        pattern=_many_moves(_many_moves(2, 3), 1),
        large=True,
        needs=Feature.FREE_SHAPES,
    ),
    Family(
        "ragged",
        heights=(3, 5),
        early_end=0.35,
        pattern=[2, [[1, 3], 8, [6, 7]], [[9], 1], 1],
        needs=Feature.FREE_SHAPES,
    ),
    Family("MIN cuts", heights=(2, 2), widths=(3, 4), pattern=_CUT, needs=Feature.CUTS),
    Family(
        "MAX cuts",
        heights=(3, 3),
        pattern=[[[1]], [[8, 1, 8], [5], [8, 1, 8]], [[1]]],
        needs=Feature.CUTS,
    ),
    Family(
        "deep cuts",
        heights=(4, 4),
        pattern=[_UNDER_THE_ROOT, [[[5]]], _UNDER_THE_ROOT],
        needs=Feature.CUTS,
    ),
    Family(
        "cuts above the last ply",
        heights=(3, 4),
        widths=(2, 2),
        pattern=[[[3], [4]], [[7], [8]], [[1], [2]], [[5], [6]]],
        needs=Feature.PRUNING,
    ),
    Family(
        "large subtrees",
        heights=(4, 5),
        widths=(1, 3),
        pattern=[[[[[value]]]] * 4 for value in (5, 2, 9, 1, 6)],
        large=True,
        needs=Feature.PRUNING,
    ),
    Family("one ply", heights=(1, 1), widths=(2, 5), needs=Feature.DEPTH),
    Family("limit past the end", early_end=0.2, needs=Feature.DEPTH),
    Family(OWN_EVALUATION, heights=(2, 2), needs=Feature.ROUNDS),
    Family("MIN at the root", root=MIN, pattern=_CUT, needs=Feature.MIN_ROOT),
    Family("repeated turns", heights=(3, 4), repeat_turn=0.5, needs=Feature.REPEATED_TURNS),
    Family("finished game", heights=(0, 0), needs=Feature.FINISHED_ROOT),
    # A fail-hard search that keeps ties can cut only just above a leaf, and in whole rounds the
    # last ghost is always there. So MAX's cuts can be required only where a game ends early.
    Family(
        "cuts at an early end",
        heights=(3, 4),
        early_end=0.3,
        pattern=[[[[1]]], [[8, 1, 8], [5], [8, 1, 8]], [[[1]]]],
        needs=Feature.PRUNING_IN_ROUNDS,
    ),
    Family(
        "whole subtrees", heights=(4, 4), pattern=[_BIG_CUT, [5], _BIG_CUT], needs=Feature.COUNT
    ),
    Family(
        "transpositions",
        heights=(3, 4),
        pattern=[_CUT_STATE, [_TWICE], _CUT_STATE],
        needs=Feature.SHARED_STATES,
    ),
    Family(
        "cuts below a transposition",
        heights=(4, 5),
        pattern=[_CUT_BELOW_STATE, [[[_TWICE], 1]], _CUT_BELOW_STATE],
        needs=Feature.SHARED_STATES,
    ),
    _with_chance("few and many outcomes", Feature.CHANCE, _roll(4, 5, 4), _roll(4), _roll(5, 6)),
    _with_chance("averages of zero", Feature.CHANCE, _roll(-2, -1), _roll(-3, 3)),
    _with_chance("close averages", Feature.CHANCE, _roll(4, 4, 4, 5), _roll(4, 5)),
    _with_chance("long shots", Feature.CHANCE, _roll(3, 3), _roll(1, 12, 1)),
    _with_chance(
        "unequal odds", Feature.DICE, _roll(12, 1, odds=(0.1, 0.9)), _roll(6, 2, odds=(0.9, 0.1))
    ),
    _with_chance("choices after a roll", Feature.DICE, 6, _roll([5, 1, 5], [9])),
    _with_chance(
        "tied averages",
        Feature.DICE,
        _roll(1, 2, 4, odds=(0.1, 0.2, 0.7)),
        _roll(4, _roll(2, 1, odds=(2 / 3, 1 / 3)), odds=(0.7, 0.3)),
    ),
    _with_chance("compromises", Feature.DEALS, _roll(10, 1), _roll(1, 10), _roll(6, 7)),
    _with_chance(
        "unlikely deals", Feature.DEALS, _roll(12, 1, odds=(0.1, 0.9)), _roll(2, 6, odds=(0.1, 0.9))
    ),
]


def families_for(features: Feature) -> list[Family]:
    return [family for family in FAMILIES if family.needs in features]


class Placement(NamedTuple):
    """Where a pattern goes in a tree. `alternatives` is -1 to put it among slightly worse moves,
    and 1 to put it beside a slightly better one."""

    plies_down: int
    alternatives: int = 0


def placements(asks_value: bool) -> list[Placement]:
    """A pattern is placed at the root, one ply down for MIN, and two plies down for an inner MAX.
    Where only a move is returned, a wrong value down there shows only if it changes the move."""
    sides = (0,) if asks_value else (-1, 1)
    return [Placement(0), *(Placement(plies, side) for plies in (1, 2) for side in sides)]


def with_alternatives(root: Node, side: int, *, whole: bool) -> Node:
    """Adds moves to a root that has only one, so close in value that any error reorders them."""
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

    other = one_line(move)
    return root._replace(children=(other, move, other) if side < 0 else (move, other, move))


def random_tree(
    family: Family, index: int, dice: Dice, value: Values, least_height: int = 0
) -> Node:
    height = dice.between(*family.heights)
    if height:
        height = max(height, least_height)
    root = _random_node(family, family.root, height, dice, value, is_root=True)
    if family.most_leaves:
        root = _thinned(root, family.most_leaves, dice)
    if family.name == "one sign" and index % 2:
        return _with_values(root, lambda node: -node.value)
    return root


def _random_node(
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
        children.append(_random_node(family, mover, height - 1, dice, value, is_root=False))
    return Node(player, value(), tuple(children))


def _thinned(root: Node, most_leaves: int, dice: Dice) -> Node:
    """Removes whole subtrees and never single leaves, as cuts need a wide last ply."""
    while sum(not node.children for node in root.walk()) > most_leaves:
        if not (paths := list(_spare_subtrees(root, fewest_moves=2))):
            break
        root = _without(root, dice.pick(paths))
    return root


def _spare_subtrees(node: Node, fewest_moves: int = 1) -> Iterator[tuple[int, ...]]:
    """The subtrees that can be removed, each as the positions of the moves that lead to it."""
    for position, child in enumerate(node.children):
        if child.children and len(node.children) > fewest_moves:
            yield (position,)
        yield from ((position, *path) for path in _spare_subtrees(child))


def _without(node: Node, path: Sequence[int]) -> Node:
    position, *rest = path
    children = list(node.children)
    if rest:
        children[position] = _without(children[position], rest)
    else:
        del children[position]
    return node._replace(children=tuple(children))


def from_pattern(family: Family, plies_down: int, dice: Dice, largest: int, value: Values) -> Node:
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
    """Lets most games go on past the depth limit, `plies` below this node, to other values."""
    if plies:
        children = [continue_below(child, plies - 1, dice, value) for child in node.children]
        return Node(node.player, node.value, tuple(children), node.odds)
    roll = dice.fraction()
    if roll < 0.2:
        return node
    ending: Sequence[Node] = (Node(node.player, value()),) if roll > 0.7 else ()
    return Node(node.player, node.value, (Node(opponent(node.player), value(), tuple(ending)),))
