"""Families of trees, each aimed at one kind of mistake.

Random trees show some mistakes only once in fifty tries. So a family has a planted pattern that
shows its target, which is public, and hidden random trees for mistakes that nobody has listed.
Patterns read alike from both ends, as students may try moves in any order.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from grader.core.dice import Dice
from grader.domains.trees.worlds.notation import CHANCE, MAX, MIN
from reference.mistakes.features import Feature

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
    exact      the pattern's numbers are used as they are
    large      the pattern is large, and is planted only at the root
    most_leaves  to which a random tree is thinned out
    """

    name: str
    heights: tuple[int, int] = (2, 3)
    widths: tuple[int, int] = (2, 3)
    palette: Palette = _MIXED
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
# One state, first met within a window that cuts it or its child short, and then within none.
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


def _lucky(name: str, needs: Feature, *moves: Any) -> Family:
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
        needs=Feature.FRACTIONS,
    ),
    Family(
        "huge values",
        palette=_huge,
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
    _lucky("few and many outcomes", Feature.CHANCE, _roll(4, 5, 4), _roll(4), _roll(5, 6)),
    _lucky("averages of zero", Feature.CHANCE, _roll(-2, -1), _roll(-3, 3)),
    _lucky("close averages", Feature.CHANCE, _roll(4, 4, 4, 5), _roll(4, 5)),
    _lucky("long shots", Feature.CHANCE, _roll(3, 3), _roll(1, 12, 1)),
    _lucky(
        "unequal odds", Feature.DICE, _roll(12, 1, odds=(0.1, 0.9)), _roll(6, 2, odds=(0.9, 0.1))
    ),
    _lucky("choices after a roll", Feature.DICE, 6, _roll([5, 1, 5], [9])),
    _lucky(
        "tied averages",
        Feature.DICE,
        _roll(1, 2, 4, odds=(0.1, 0.2, 0.7)),
        _roll(4, _roll(2, 1, odds=(2 / 3, 1 / 3)), odds=(0.7, 0.3)),
    ),
    _lucky("compromises", Feature.DEALS, _roll(10, 1), _roll(1, 10), _roll(6, 7)),
    _lucky(
        "unlikely deals", Feature.DEALS, _roll(12, 1, odds=(0.1, 0.9)), _roll(2, 6, odds=(0.1, 0.9))
    ),
]


def families_for(features: Feature) -> list[Family]:
    return [family for family in FAMILIES if family.needs in features]
