"""What is known about the states of one case, and what is wrong with some estimates of them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import compress, count, repeat
from math import nan
from operator import gt, lt, sub
from typing import Any, NamedTuple

from grader.domains.graphs.conventions.heuristics import UNREACHED

# Estimates arrive rounded to six places.
TOLERANCE = 1e-5
# An estimate whose mean is no more than this is trivial.
FLOOR = 1
# With more of its states out of reach, too little of a heuristic is seen.
_MOST_UNREACHED = 0.5


class Chart(NamedTuple):
    """States are known by their position in the case. Every move costs 1.

    costs             each state's true cost, h*
    sources, targets  the two ends of each edge
    values            each state's estimate, where the task names the heuristic
    needs             for strength, (state, estimate): with less, A* has to expand that state
    is_varied         whether every estimate that is worth anything is above the floor here
    """

    costs: Sequence[int]
    sources: Sequence[int] = ()
    targets: Sequence[int] = ()
    values: Sequence[int] = ()
    needs: Sequence[tuple[int, int]] = ()
    is_varied: bool = False


class Fault(NamedTuple):
    """`states` are the easiest that show it: one, or the two ends of an edge."""

    reason: str = ""
    states: Sequence[int] = ()


def faults(chart: Chart, estimates: Any) -> dict[str, Fault]:
    """For `value`, `admissible` and `consistent`."""
    costs = chart.costs

    def easiest(reason: str, wrong: Iterator[Any]) -> Fault | None:
        state = min(compress(count(), wrong), key=costs.__getitem__, default=None)
        return None if state is None else Fault(reason, [state])

    if type(estimates) is not list or len(estimates) != len(costs):
        estimates = [None]
    is_odd = (h != h if type(h) in (int, float, bool) else h != UNREACHED for h in estimates)
    unjudged, missing = easiest("form", is_odd), estimates.count(UNREACHED)
    if not unjudged and missing > _MOST_UNREACHED * len(costs):
        unjudged = easiest("unreached", (h == UNREACHED for h in estimates))
    if unjudged:
        return dict.fromkeys(("value", "admissible", "consistent"), unjudged)
    mean = sum(reached(estimates)) / (len(costs) - missing)
    if missing:  # No comparison with this holds, so no fault is found there.
        estimates = [nan if h == UNREACHED else h for h in estimates]
    errors = map(abs, map(sub, estimates, chart.values))
    value = easiest("value", map(gt, errors, repeat(TOLERANCE)))
    excess = map(sub, estimates, costs)
    admissible = easiest("over", map(gt, excess, repeat(TOLERANCE)))
    admissible = admissible or easiest("negative", map(lt, estimates, repeat(-TOLERANCE)))
    if not admissible and chart.is_varied and mean <= FLOOR:
        admissible = Fault("trivial", [max(range(len(costs)), key=costs.__getitem__)])
    # An estimate that is 0 at the goals and consistent is admissible too.
    consistent = admissible or _too_steep(chart, estimates)
    found = {"value": value, "admissible": admissible, "consistent": consistent}
    return {criterion: fault or Fault() for criterion, fault in found.items()}


def reached(estimates: Sequence[Any]) -> Sequence[float]:
    return [h for h in estimates if h != UNREACHED] if UNREACHED in estimates else estimates


def _too_steep(chart: Chart, estimates: Sequence[float]) -> Fault | None:
    before, after = (map(estimates.__getitem__, ends) for ends in (chart.sources, chart.targets))
    too_steep = map(gt, map(sub, before, after), repeat(1 + TOLERANCE))
    edges = compress(zip(chart.sources, chart.targets, strict=True), too_steep)
    edge = min(edges, key=lambda edge: chart.costs[edge[0]], default=None)
    return edge and Fault("drop", edge)


def expanded(chart: Chart, estimates: Sequence[Any]) -> list[int]:
    """The states that A* has to expand, however it breaks ties."""
    known = ((state, need) for state, need in chart.needs if estimates[state] != UNREACHED)
    return [state for state, need in known if estimates[state] < need - TOLERANCE]
