"""Finding a failure, and making it smaller while it stays the same failure."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from grader.contract.diagnostics import Shrinker
from grader.contract.judge import AnyAssessment
from grader.contract.suite import TaskSuite
from grader.core.case import Case, Numbers, Outcome, Run
from grader.core.scoring import Mark

# Counts, not seconds, so that a student gets the same example on every machine.
MOST_RUNS = 400
MOST_DEATHS = 3


class Failure(NamedTuple):
    assessment: AnyAssessment
    criterion: str

    @property
    def case(self) -> Case:
        case: Case = self.assessment.case
        return case

    @property
    def run(self) -> Run:
        return self.assessment.run

    @property
    def mark(self) -> Mark:
        return self.assessment.verdict.marks[self.criterion]


def failure_of(assessment: AnyAssessment, criterion: str) -> Failure | None:
    run = assessment.run
    if run.outcome is Outcome.SKIPPED or (run.adapter and run.adapter.stage == "own"):
        return None
    return Failure(assessment, criterion) if criterion in assessment.failed else None


def first_failure(assessments: Sequence[AnyAssessment], criteria: Sequence[str]) -> Failure | None:
    """The first that is really wrong on the earliest criterion, else the first that is unproven."""
    unproven = None
    for criterion in criteria:
        for assessment in assessments:
            failure = failure_of(assessment, criterion)
            if failure and failure.mark.conclusive:
                return failure
            unproven = unproven or failure
    return unproven


def shrink(
    shrinker: Shrinker[Any],
    failure: Failure,
    run: Callable[[Case], Run],
    shows_mistake: Callable[[AnyAssessment], bool] | None = None,
) -> Failure:
    """An unproven answer is first turned into a wrong one, where that can be done. A smaller
    failure must pass `shows_mistake`, or code with two mistakes could slide to the other one."""
    judge = failure.assessment.judge
    if not failure.mark.conclusive:
        cases = shrinker.disproving(failure.case, failure.run)
        wrong = first_failure([judge.assess(c, run(c)) for c in cases], list(judge.task.points))
        if wrong and wrong.mark.conclusive:
            failure = wrong
    runs = deaths = 0
    candidates = shrinker.simpler(failure.case)
    while runs < MOST_RUNS and deaths < MOST_DEATHS and (case := next(candidates, None)):
        assessment = judge.assess(case, run(case))
        runs += 1
        deaths += assessment.run.died
        smaller = failure_of(assessment, failure.criterion)
        if smaller is None or _signature(smaller) != _signature(failure):
            continue
        if shows_mistake is None or shows_mistake(assessment):
            failure, candidates = smaller, shrinker.simpler(case)
    return failure


def _signature(failure: Failure) -> object:
    """The reason and, for an exception, its line. Where time or stack runs out is chance."""
    if failure.run.error_type in ("", "RecursionError"):
        return failure.mark.reason, ()
    return failure.mark.reason, failure.run.frames[-1:]


def gives_away(part: TaskSuite, example: Case, hidden: Case) -> bool:
    """Whether an example that was shrunk from a hidden case reveals too much: it has only that
    case's values, or keeps one that no public case has, or is itself another hidden case."""
    describe = part.judge.describe

    def values(case: Case) -> set[Any]:
        if isinstance(case.oracle, Numbers) and case.oracle:
            return set(case.oracle) - {0}
        return set(re.findall(r"-?[\w.]+", repr(list(describe(case).values()))))

    shown, secret = values(example), values(hidden)
    public = set().union(*map(values, [*part.diagnostics.public_cases, *part.diagnostics.cases]))
    is_a_piece = shown <= secret or bool(shown & secret - public)
    return is_a_piece or describe(example) in map(describe, part.cases)
