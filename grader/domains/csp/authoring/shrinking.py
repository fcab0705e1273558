"""Problems that are simpler than a given one."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from grader.contract.diagnostics import Shrinker
from grader.domains.csp.convention import Problem, slots
from grader.domains.csp.faults import LARGE
from grader.domains.csp.judge import StepCase


class ProblemShrinker(Shrinker[StepCase]):
    def __init__(self, case_if_fair: Callable[[Problem], StepCase | None]) -> None:
        self._case_if_fair = case_if_fair

    def size(self, case: StepCase) -> tuple[int, ...]:
        problem = case.visible
        domains = problem["domains"].values()
        keys = ("constraints", "assignment", "pruned", "arcs")
        return len(domains), sum(map(len, domains)), *(len(problem.get(key, ())) for key in keys)

    def simpler(self, case: StepCase) -> Iterator[StepCase]:
        if case.family == LARGE:
            return
        for problem in _simpler(case.visible):
            smaller = self._case_if_fair(problem)
            if smaller and self.size(smaller) < self.size(case):
                yield smaller


def _simpler(problem: Problem) -> Iterator[Problem]:
    domains = problem["domains"]
    for x in domains if len(domains) > 1 else ():
        if x not in (problem.get("x"), problem.get("y")):
            yield from _without_variable(problem, x)
    for key in ("constraints", "arcs"):
        for each in problem.get(key, ()):
            yield problem | {key: [other for other in problem[key] if other is not each]}
    for key in ("pruned", "assignment"):
        for x in problem.get(key, ()):
            yield _tidied(problem | {key: _without(problem[key], x)})
    for a in sorted(set().union(*domains.values())):
        yield _tidied(
            problem | {"domains": {x: [b for b in domains[x] if b != a] for x in domains}}
        )
    for x, values in domains.items():
        for a in values:
            yield _tidied(problem | {"domains": domains | {x: [b for b in values if b != a]}})


def counted_from_one(problem: Problem) -> Problem | None:
    """The same problem with 1 added to every value, if it has a 0."""
    if not any(0 in values for values in problem["domains"].values()):
        return None

    def shifted(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: shifted(each) for key, each in value.items()}
        if isinstance(value, list):
            return [shifted(each) for each in value]
        return value + 1 if type(value) is int else value

    twin: Problem = shifted(problem)
    return twin


def _without(table: Mapping[str, Any], x: str) -> dict[str, Any]:
    return {y: value for y, value in table.items() if y != x}


def _without_variable(problem: Problem, x: str) -> Iterator[Problem]:
    smaller = dict(problem)
    for key, value in problem.items():
        if isinstance(value, dict):
            smaller[key] = _without(value, x)
        elif key in ("constraints", "arcs"):
            smaller[key] = [each for each in value if x not in (each[0], each[-1])]
    if "grid" in problem:
        left = _without(slots(*problem["grid"]), x)
        squares = {square for variable in left.values() for square in variable.cells}
        rows, columns = (range(max(line) + 1) for line in zip(*squares, strict=True))
        smaller["grid"] = ["".join("#_"[(i, j) in squares] for j in columns) for i in rows]
        if slots(*smaller["grid"]) != left:
            return
    yield _tidied(smaller)


def _tidied(problem: Problem) -> Problem:
    """Without the pairs of values that are gone."""
    if "constraints" not in problem:
        return problem
    pruned = problem.get("pruned", {})
    known = {x: [*values, *pruned.get(x, ())] for x, values in problem["domains"].items()}
    constraints = [
        [
            x,
            r if isinstance(r, str) else [[a, b] for a, b in r if a in known[x] and b in known[y]],
            y,
        ]
        for x, r, y in problem["constraints"]
    ]
    return {k: v for k, v in problem.items() if v or k != "pruned"} | {"constraints": constraints}
