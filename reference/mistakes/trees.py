"""The mistakes of a search for two players, each in the forms in which students make it."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from typing import Any

from reference.game import Game, State
from reference.mistakes import trees_rules as faulty
from reference.mistakes.engine import Fault, Form, Parts, Rules, Style, Where, around, negamax
from reference.mistakes.features import Feature

PLACES: dict[str, Where] = {
    "all": lambda node: True,
    "root": lambda node: node.ply == 0,
    "inner": lambda node: node.ply > 0,
    "max": lambda node: node.maximising,
    "min": lambda node: not node.maximising,
    "inner-max": lambda node: node.maximising and node.ply > 0,
    "root-and-min": lambda node: node.ply == 0 or not node.maximising,
}
ANYWHERE = " ".join(PLACES)
ONE_SIDE = "max min inner-max"
_NARROW_WINDOWS = [
    (0, math.inf),
    (-math.inf, 0),
    (0, 0),
    (-1, 1),
    (0, 1),
    (-10, 10),
    (0, 100),
    (-100, 100),
    (math.inf, -math.inf),
]


@dataclass(frozen=True)
class Mistake:
    """`forms[0]` is the usual one. `needs` names what a task must have for it to be wrong."""

    name: str
    forms: list[Form]
    needs: Feature = Feature.NOTHING


def at(places: str, rules: type[Rules], *arguments: Any) -> list[Form]:
    """A form for each of these `PLACES`, which follows the faulty rules only there."""
    return [Parts((Fault(rules, arguments, PLACES[place]),)) for place in places.split()]


right: Form = Parts()


def _returning(reshape: Callable[[Game, State, float, Any], Any]) -> list[Form]:
    def run(form: Form, game: Game, root: State, depth: float, style: Style) -> Any:
        value, move = form(game, root, depth, style)
        return reshape(game, root, value, move)

    return [around(right, run)]


def _index(game: Game, state: State, value: float, move: Any) -> Any:
    moves = list(game.actions(state))
    return value, moves.index(move) if move in moves else move


MISTAKES = [
    Mistake("return-inside-loop", at(ANYWHERE, faulty.ReturnInsideLoop)),
    Mistake("last-child-wins", at(ANYWHERE, faulty.LastChildWins)),
    Mistake("move-not-tracked", at("all", faulty.MoveNotTracked)),
    Mistake("compare-with-previous", at(ANYWHERE, faulty.CompareWithPrevious)),
    Mistake("same-player-twice", at("all", faulty.SamePlayerTwice)),
    Mistake(
        "always-maximise",
        at("all", faulty.AlwaysMaximise) + at("min", faulty.MinKeepsLargest),
    ),
    Mistake("min-max-swapped", at("all", faulty.MinMaxSwapped)),
    Mistake(
        "negamax-sign",
        [
            partial(negamax, leaf_signs=(1, 1)),
            partial(negamax, leaf_signs=(-1, -1)),
            partial(negamax, leaf_signs=(-1, 1)),
            partial(negamax, child_sign=1),
            partial(negamax, root_negates=False),
        ],
    ),
    Mistake("best-starts-at-zero", at(ANYWHERE, faulty.StartsAt, 0)),
    Mistake("zero-is-falsy", at(ANYWHERE, faulty.ZeroIsFalsy)),
    Mistake(
        "sentinel-too-small",
        [form for size in (999_999, 999) for form in at("all", faulty.StartsAt, size)],
        Feature.HUGE_VALUES,
    ),
    Mistake(
        "truncates-values",
        [
            form
            for convert in (int, round, math.floor, *(partial(round, ndigits=n) for n in (1, 2, 3)))
            for form in at("all", faulty.Truncates, convert)
        ],
        Feature.FRACTIONS,
    ),
    Mistake("deep-move-returned", at("all", faulty.DeepMoveReturned), Feature.MOVE),
    Mistake(
        "pair-swapped", _returning(lambda game, state, value, move: (move, value)), Feature.PAIR
    ),
    Mistake("index-for-move", _returning(_index), Feature.MOVE),
    Mistake("value-only", _returning(lambda game, state, value, move: value), Feature.PAIR),
    Mistake("move-only", _returning(lambda game, state, value, move: move), Feature.PAIR),
    Mistake(
        "root-assumed-max",
        at("all", faulty.RootAssumedMax) + at("all", faulty.OnlyRootAssumedMax),
        Feature.MIN_ROOT,
    ),
    Mistake("assumes-alternation", at("all", faulty.AssumesAlternation), Feature.REPEATED_TURNS),
    Mistake("never-prunes", at("all", faulty.NeverCuts), Feature.PRUNING),
    Mistake(
        "one-sided-pruning",
        at("max min", faulty.NeverCuts) + at(ONE_SIDE, faulty.NeverNarrows),
        Feature.PRUNING,
    ),
    Mistake("root-bound-not-passed", at("root", faulty.NeverNarrows), Feature.SHARED_ROOT_WINDOW),
    Mistake(
        "no-deep-cutoff",
        at("all", faulty.OnlyParentsBound)
        + at("all max min", faulty.DropsOpponentsBound)
        + at("all max min", faulty.OverwritesBound),
        Feature.PRUNING,
    ),
    Mistake("tie-takes-pruned-move", at("root", faulty.TieTakesPrunedMove), Feature.PRUNED_TIES),
    Mistake(
        "shared-alpha-beta",
        at("all inner", faulty.SharedBounds) + at("all inner", faulty.SharedBoundsCutFirst),
        Feature.PRUNING,
    ),
    Mistake("bounds-swapped", at(ANYWHERE, faulty.BoundsSwapped), Feature.PRUNING),
    Mistake(
        "cut-against-own-bound",
        at(f"all inner {ONE_SIDE}", faulty.CutAgainstOwnOldBound)
        + at(f"all inner {ONE_SIDE}", faulty.CutAgainstOwnBound),
        Feature.PRUNING,
    ),
    Mistake(
        "bound-from-other-bound",
        at("min max all", faulty.NarrowsFromOtherBoundAndCuts)
        + at("min max", faulty.NarrowsFromOtherBound),
        Feature.PRUNING,
    ),
    Mistake("returns-wrong-bound", at("all max min", faulty.ReturnsWrongBound), Feature.PRUNING),
    Mistake(
        "bad-initial-window",
        [form for window in _NARROW_WINDOWS for form in at("all", faulty.NarrowWindow, *window)],
        Feature.PRUNING,
    ),
    Mistake(
        "root-updates-wrong-bound",
        at("root", faulty.UpdatesWrongBound)
        + at("root", faulty.UpdatesWrongBoundFromChild)
        + at("root", faulty.AssignsWrongBound),
        Feature.PRUNING,
    ),
    Mistake(
        "negamax-window-not-flipped",
        [
            partial(negamax, window=lambda alpha, beta: (-alpha, -beta)),
            partial(negamax, window=lambda alpha, beta: (alpha, beta)),
            partial(negamax, window=lambda alpha, beta: (beta, alpha)),
            partial(negamax, window=lambda alpha, beta: (-beta, alpha)),
            partial(negamax, window=lambda alpha, beta: (beta, -alpha)),
            partial(negamax, window=lambda alpha, beta: (-alpha, beta)),
            partial(negamax, window=lambda alpha, beta: (alpha, -beta)),
        ],
        Feature.PRUNING,
    ),
    Mistake(
        "depth-off-by-one",
        at("root", faulty.DepthStep, 0)
        + at("root", faulty.DepthStep, 2)
        + at("all", faulty.StopsOnePlyEarly)
        + at("all inner", faulty.StopsOnlyAtOne),
        Feature.DEPTH,
    ),
    Mistake("depth-in-rounds", at(ONE_SIDE, faulty.DepthStep, 0), Feature.DEPTH),
    Mistake(
        "depth-counted-twice",
        at(f"all inner {ONE_SIDE}", faulty.DepthStep, 2)
        + at("all inner", faulty.DepthStepPastZero, 2),
        Feature.DEPTH,
    ),
    Mistake("depth-ignored", at("all", faulty.DepthIgnored), Feature.DEPTH),
    Mistake("no-terminal-test", at("all max min", faulty.NoTerminalTest), Feature.DEPTH),
    Mistake("utility-at-cutoff", at("all", faulty.UtilityAtCutoff), Feature.DEPTH),
]


def styles(*, prunes: bool) -> Iterator[Style]:
    """Every way of writing the code around a mistake, the textbook's first."""
    both = (False, True)
    if not prunes:
        for right_to_left, last_best in product(both, both):
            yield Style(prunes=False, right_to_left=right_to_left, last_best=last_best)
        return
    cut_tests = [Style(fail_hard=hard, compares_bounds=test) for hard, test in product(both, both)]
    for right_to_left, keeps_ties, separate_root, base in product(both, both, both, cut_tests):
        yield replace(
            base, right_to_left=right_to_left, keeps_ties=keeps_ties, separate_root=separate_root
        )
    # Only a fail-soft search that keeps ties knows when a later move is really as good.
    yield Style(keeps_ties=True, last_best=True)
