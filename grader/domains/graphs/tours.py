"""Recognising a heuristic that adds up a nearest-first tour of a maze's targets.

Its estimates depend on how it chooses between targets that are equally near, which may be by the
order of a set. No one model can match that, so each estimate is compared with every such tour.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache
from math import dist, inf, isclose
from typing import Any

from grader.domains.graphs.conventions.heuristics import UNREACHED
from grader.domains.graphs.conventions.mazes import Cell
from grader.domains.pacman.berkeley_util import manhattanDistance

Metric = Callable[[Cell, Cell], float]

# Estimates arrive rounded to six places.
_TOLERANCE = 1e-5


def is_a_greedy_tour(runs: Sequence[Any]) -> bool:
    """For a heuristic's assessments. Where no tour is too long, the best tour would fit as well, so
    some estimate must be too high."""
    reasons = {fault.reason for each in runs for fault in each.faults.values()}
    if "form" in reasons or not reasons & {"over", "drop"}:
        return False
    if not all(each.run.returned and hasattr(each.case.expected, "rows") for each in runs):
        return False
    return any(all(_fits(each, measure) for each in runs) for measure in _MEASURES)


def _fits(assessment: Any, measure: Callable[[Sequence[str]], tuple[Metric, Metric]]) -> bool:
    space = assessment.case.expected
    chooses_by, adds = measure(space.rows)

    @cache
    def lengths(cell: Cell, left: frozenset[Cell]) -> set[float]:
        if not left:
            return {0}
        least = min(chooses_by(cell, target) for target in left)
        nearest = [target for target in left if isclose(chooses_by(cell, target), least)]
        return {adds(cell, to) + rest for to in nearest for rest in lengths(to, left - {to})}

    return all(
        estimate == UNREACHED or any(abs(estimate - each) < _TOLERANCE for each in lengths(*state))
        for state, estimate in zip(space.states, assessment.run.answer, strict=True)
    )


def _through(rows: Sequence[str]) -> Metric:
    """The length of the shortest walk between two cells of this maze."""

    @cache
    def steps_from(start: Cell) -> dict[Cell, int]:
        steps, waiting = {start: 0}, [start]
        for x, y in waiting:
            for to in ((x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)):
                if to not in steps and rows[-1 - to[1]][to[0]] != "%":
                    steps[to] = steps[x, y] + 1
                    waiting.append(to)
        return steps

    return lambda here, there: steps_from(there).get(here, inf)


# Given a maze: the distance by which the nearest target is chosen, and that which is added up.
_MEASURES: Sequence[Callable[[Sequence[str]], tuple[Metric, Metric]]] = (
    lambda rows: (manhattanDistance, manhattanDistance),
    lambda rows: (dist, dist),
    lambda rows: (_through(rows), _through(rows)),
    lambda rows: (manhattanDistance, _through(rows)),
)
