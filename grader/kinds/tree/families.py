"""Families of trees, each aimed at one kind of mistake.

Random trees show some mistakes only once in fifty tries. So a family starts with planted
patterns that show its target on every seed, and fills up with random trees for mistakes that
nobody has listed. Patterns read alike from both ends, as students may try moves in any order.
"""

from __future__ import annotations

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any

from grader.dice import Dice
from grader.kinds.tree.shape import CHANCE, MAX, MIN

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
    linear     spreading keeps the numbers in proportion, as averages depend on more than order
    """

    name: str
    heights: tuple[int, int] = (2, 3)
    widths: tuple[int, int] = (2, 3)
    palette: Palette = _MIXED
    pattern: Any = None
    magnitude: Callable[[int, int], float] = lambda size, largest: size
    linear: bool = False
    early_end: float = 0
    repeat_turn: float = 0
    root: str = MAX
    needs: str = ""


_CUT = [[2, 9, 2], [5], [2, 9, 2]]
_UNDER_THE_ROOT = [[[1], [3, 9, 3], [1]]]
_BIG_CUT = [2, [[8, 9], [7]], 2]
# One state, first met within a window that cuts it or its child short, and then within none.
_TWICE = [5, 9, 5]
_CUT_STATE = [3, _TWICE, 3]
_CUT_BELOW_STATE = [3, [[_TWICE]], 3]


def _roll(*outcomes: Any, odds: tuple[float, ...] = ()) -> dict[str, Any]:
    return {"children": list(outcomes)} | ({"chance": odds} if odds else {"player": CHANCE})


def _lucky(name: str, needs: str, *moves: Any) -> Family:
    """The moves are listed from the outside in, to the one in the middle."""
    return Family(name, (2, 4), pattern=[*moves, *moves[-2::-1]], linear=True, needs=needs)


FAMILIES = [
    Family("ordinary", pattern=[4, 3, 5, 1, 2]),
    Family("ties", palette=_few, heights=(2, 4), pattern=[[3, 1, 3], [3], [3, 1, 3]]),
    Family("zeros", palette=_between(-1, 1), pattern=[[-1, 9, -1], [1, 0, 1], [-1, 9, -1]]),
    Family("one sign", palette=_between(-90, -1), pattern=[[-6, -2], [-3, -1], [-5, -4]]),
    Family(
        "fractions",
        palette=_fractions,
        pattern=[[5, 1, 5], [4, 9], [6, 2, 6]],
        magnitude=lambda size, largest: size / 100_000,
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
    Family("MIN cuts", heights=(2, 2), widths=(3, 4), pattern=_CUT, needs="cuts"),
    Family(
        "MAX cuts",
        heights=(3, 3),
        pattern=[[[1]], [[8, 1, 8], [5], [8, 1, 8]], [[1]]],
        needs="cuts",
    ),
    Family(
        "deep cuts",
        heights=(4, 4),
        pattern=[_UNDER_THE_ROOT, [[[5]]], _UNDER_THE_ROOT],
        needs="cuts",
    ),
    Family("one ply", heights=(1, 1), widths=(2, 5), needs="depth"),
    Family("limit past the end", early_end=0.2, needs="depth"),
    Family("MIN at the root", root=MIN, pattern=_CUT, needs="min-root"),
    Family("repeated turns", heights=(3, 4), repeat_turn=0.5, needs="repeated-turns"),
    Family("finished game", heights=(0, 0), needs="finished-root"),
    # In whole rounds, only a game that ends early puts a leaf under any but the last agent. A
    # search that clamps its values and keeps ties can cut nowhere else, so nor need any other.
    Family(
        "cuts at an early end",
        heights=(3, 4),
        early_end=0.3,
        pattern=[[[[1]]], [[8, 1, 8], [5], [8, 1, 8]], [[[1]]]],
        needs="pruning-in-rounds",
    ),
    Family("whole subtrees", heights=(4, 4), pattern=[_BIG_CUT, [5], _BIG_CUT], needs="count"),
    Family(
        "transpositions",
        heights=(3, 4),
        pattern=[_CUT_STATE, [_TWICE], _CUT_STATE],
        needs="shared-states",
    ),
    Family(
        "cuts below a transposition",
        heights=(4, 5),
        pattern=[_CUT_BELOW_STATE, [[[_TWICE], 1]], _CUT_BELOW_STATE],
        needs="shared-states",
    ),
    _lucky("few and many outcomes", "chance", _roll(4, 5, 4), _roll(4), _roll(5, 6)),
    _lucky("averages of zero", "chance", _roll(-2, -1), _roll(-3, 3)),
    _lucky("close averages", "chance", _roll(4, 4, 4, 5), _roll(4, 5)),
    _lucky("long shots", "chance", _roll(3, 3), _roll(1, 12, 1)),
    _lucky("unequal odds", "dice", _roll(12, 1, odds=(0.1, 0.9)), _roll(6, 2, odds=(0.9, 0.1))),
    _lucky("choices after a roll", "dice", 6, _roll([5, 1, 5], [9])),
    _lucky(
        "tied averages",
        "dice",
        _roll(1, 2, 4, odds=(0.1, 0.2, 0.7)),
        _roll(4, _roll(2, 1, odds=(2 / 3, 1 / 3)), odds=(0.7, 0.3)),
    ),
    _lucky("compromises", "deals", _roll(10, 1), _roll(1, 10), _roll(6, 7)),
    _lucky("unlikely deals", "deals", _roll(12, 1, odds=(0.1, 0.9)), _roll(2, 6, odds=(0.1, 0.9))),
]


def families_for(features: Collection[str]) -> list[Family]:
    return [family for family in FAMILIES if not family.needs or family.needs in features]
