"""The catalogue: each named tree-search mistake, in the forms in which students make it."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from typing import Any

from reference.game import Game, State
from reference.mistakes import choosing, depth, pruning
from reference.mistakes.engine import Rules, Style, Where, search
from reference.mistakes.negamax import negamax

Form = Callable[[Game, State, float, Style], Any]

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


@dataclass(frozen=True)
class Mistake:
    """`forms[0]` is the usual one. `needs` names what a task must have for it to be wrong."""

    name: str
    forms: list[Form]
    needs: str = ""


def _at(places: str, rules: Callable[..., Rules], *arguments: Any) -> list[Form]:
    def form(where: Where, game: Game, state: State, limit: float, style: Style) -> Any:
        return search(game, state, limit, rules(style, *arguments), where)

    return [partial(form, PLACES[place]) for place in places.split()]


right: Form = _at("all", Rules)[0]


def _returning(reshape: Callable[[Game, State, float, Any], Any]) -> list[Form]:
    return [lambda game, state, *rest: reshape(game, state, *right(game, state, *rest))]


def _index(game: Game, state: State, value: float, move: Any) -> Any:
    return value, None if move is None else list(game.actions(state)).index(move)


MISTAKES = [
    Mistake("return-inside-loop", _at(ANYWHERE, choosing.ReturnInsideLoop)),
    Mistake("last-child-wins", _at(ANYWHERE, choosing.LastChildWins)),
    Mistake("move-not-tracked", _at("all", choosing.MoveNotTracked)),
    Mistake("compare-with-previous", _at(ANYWHERE, choosing.CompareWithPrevious)),
    Mistake("same-player-twice", _at("all", choosing.SamePlayerTwice)),
    Mistake(
        "always-maximise",
        _at("all", choosing.AlwaysMaximise) + _at("min", choosing.MinKeepsLargest),
    ),
    Mistake("min-max-swapped", _at("all", choosing.MinMaxSwapped)),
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
    Mistake("best-starts-at-zero", _at(ANYWHERE, choosing.StartsAt, 0)),
    Mistake("zero-is-falsy", _at(ANYWHERE, choosing.ZeroIsFalsy)),
    Mistake(
        "sentinel-too-small",
        [form for size in (999_999, 999) for form in _at("all", choosing.StartsAt, size)],
        "huge-values",
    ),
    Mistake(
        "truncates-values",
        [
            form
            for convert in (int, round, math.floor, *(partial(round, ndigits=n) for n in (1, 2, 3)))
            for form in _at("all", choosing.Truncates, convert)
        ],
    ),
    Mistake("deep-move-returned", _at("all", choosing.DeepMoveReturned), "move"),
    Mistake("pair-swapped", _returning(lambda game, state, value, move: (move, value)), "pair"),
    Mistake("index-for-move", _returning(_index), "move"),
    Mistake("value-only", _returning(lambda game, state, value, move: value), "pair"),
    Mistake("move-only", _returning(lambda game, state, value, move: move), "pair"),
    Mistake(
        "root-assumed-max",
        _at("all", choosing.RootAssumedMax) + _at("all", choosing.OnlyRootAssumedMax),
        "min-root",
    ),
    Mistake("assumes-alternation", _at("all", choosing.AssumesAlternation), "repeated-turns"),
    Mistake("never-prunes", _at("all", pruning.NeverCuts), "pruning"),
    Mistake(
        "one-sided-pruning",
        _at("max min", pruning.NeverCuts) + _at(ONE_SIDE, pruning.NeverNarrows),
        "pruning",
    ),
    Mistake("root-bound-not-passed", _at("root", pruning.NeverNarrows), "shared-root-window"),
    Mistake(
        "no-deep-cutoff",
        _at("all", pruning.OnlyParentsBound)
        + _at("all max min", pruning.DropsOpponentsBound)
        + _at("all max min", pruning.OverwritesBound),
        "pruning",
    ),
    Mistake("tie-takes-pruned-move", _at("root", pruning.TieTakesPrunedMove), "pruned-ties"),
    Mistake(
        "shared-alpha-beta",
        _at("all inner", pruning.SharedBounds) + _at("all inner", pruning.SharedBoundsCutFirst),
        "pruning",
    ),
    Mistake("bounds-swapped", _at(ANYWHERE, pruning.BoundsSwapped), "pruning"),
    Mistake(
        "cut-against-own-bound",
        _at(f"all inner {ONE_SIDE}", pruning.CutAgainstOwnOldBound)
        + _at(f"all inner {ONE_SIDE}", pruning.CutAgainstOwnBound),
        "pruning",
    ),
    Mistake("returns-wrong-bound", _at("all max min", pruning.ReturnsWrongBound), "pruning"),
    Mistake(
        "bad-initial-window",
        [
            form
            for alpha, beta in [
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
            for form in _at("all", pruning.NarrowWindow, alpha, beta)
        ],
        "pruning",
    ),
    Mistake(
        "root-updates-wrong-bound",
        _at("root", pruning.UpdatesWrongBound)
        + _at("root", pruning.UpdatesWrongBoundFromChild)
        + _at("root", pruning.AssignsWrongBound),
        "pruning",
    ),
    Mistake(
        "negamax-window-not-flipped",
        [
            partial(negamax, window=lambda alpha, beta: (-alpha, -beta)),
            partial(negamax, window=lambda alpha, beta: (alpha, beta)),
            partial(negamax, window=lambda alpha, beta: (beta, alpha)),
        ],
        "pruning",
    ),
    Mistake(
        "depth-off-by-one",
        _at("root", depth.DepthStep, 0)
        + _at("root", depth.DepthStep, 2)
        + _at("all", depth.StopsOnePlyEarly)
        + _at("all inner", depth.StopsOnlyAtOne),
        "depth",
    ),
    Mistake("depth-in-rounds", _at(ONE_SIDE, depth.DepthStep, 0), "depth"),
    Mistake(
        "depth-counted-twice",
        _at(f"all inner {ONE_SIDE}", depth.DepthStep, 2)
        + _at("all inner", depth.DepthStepPastZero, 2),
        "depth",
    ),
    Mistake("depth-ignored", _at("all", depth.DepthIgnored), "depth"),
    Mistake("no-terminal-test", _at("all max min", depth.NoTerminalTest), "depth"),
    Mistake("utility-at-cutoff", _at("all", depth.UtilityAtCutoff), "depth"),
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
