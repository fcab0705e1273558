"""Finding a failure, and making it smaller while it stays the same failure."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from grader.contract.judge import Judge
from grader.contract.suite import Ladder
from grader.core.case import Case, Outcome, Run
from grader.core.verdicts import Mark

# Counts, not seconds, so that a student gets the same example on every machine.
MOST_RUNS = 400
MOST_DEATHS = 3

Runner = Callable[[Case], Run]


class Failure(NamedTuple):
    case: Case
    run: Run
    criterion: str
    mark: Mark


def failure_of(judge: Judge[Any], case: Case, run: Run, criterion: str) -> Failure | None:
    if run.outcome is Outcome.SKIPPED or (run.adapter and run.adapter.stage == "own"):
        return None
    mark = judge.verdict(case, run).marks.get(criterion)
    return None if mark is None or mark.passed else Failure(case, run, criterion, mark)


def first_failure(
    judge: Judge[Any], cases: Sequence[Case], runs: Sequence[Run], criteria: Sequence[str]
) -> Failure | None:
    """The first that is really wrong on the earliest criterion, else the first that is unproven."""
    unproven = None
    for criterion in criteria:
        for case, run in zip(cases, runs, strict=True):
            failure = failure_of(judge, case, run, criterion)
            if failure and failure.mark.conclusive:
                return failure
            unproven = unproven or failure
    return unproven


def shrink(
    judge: Judge[Any],
    ladder: Ladder,
    failure: Failure,
    run: Runner,
    shows: Callable[[Case, Run], bool] | None = None,
) -> Failure:
    """An unproven answer is first turned into a wrong one, where that can be done. A smaller
    failure must pass `shows`, or code with two mistakes could slide from one to the other."""
    if not failure.mark.conclusive:
        cases = list(ladder.sharpened(failure.case, failure.run))
        sharper = first_failure(judge, cases, list(map(run, cases)), list(judge.task.points))
        failure = sharper if sharper and sharper.mark.conclusive else failure
    runs = deaths = 0
    candidates = ladder.simpler(failure.case)
    while runs < MOST_RUNS and deaths < MOST_DEATHS and (case := next(candidates, None)):
        attempt = run(case)
        runs += 1
        deaths += attempt.died
        smaller = failure_of(judge, case, attempt, failure.criterion)
        alike = smaller is not None and _kind(smaller) == _kind(failure)
        if smaller and alike and (shows is None or shows(case, attempt)):
            failure, candidates = smaller, ladder.simpler(case)
    return failure


def _kind(failure: Failure) -> object:
    """Where a call is when it dies is a matter of chance."""
    is_exact = failure.run.error_type not in ("", "RecursionError")
    return failure.mark.reason, failure.run.frames[-1:] * is_exact
