"""Finding a failure, and making it smaller while it stays the same failure."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from grader.kinds.judge import Judge, Mark
from grader.suite import Case, Ladder, Outcome, Run

# Counts, not seconds, so that a student gets the same example on every machine.
MOST_RUNS = 400
MOST_DEATHS = 3

Runner = Callable[[Case], Run]


class Failure(NamedTuple):
    case: Case
    run: Run
    criterion: str
    mark: Mark


def failure_of(judge: Judge, case: Case, run: Run, criterion: str) -> Failure | None:
    if run.outcome is Outcome.SKIPPED:
        return None
    mark = judge.verdict(case, run).marks.get(criterion)
    return None if mark is None or mark.passed else Failure(case, run, criterion, mark)


def first_failure(
    judge: Judge, cases: Sequence[Case], runs: Sequence[Run], criteria: Sequence[str]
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


def shrink(judge: Judge, ladder: Ladder, failure: Failure, run: Runner) -> Failure:
    """An unproven answer is first turned into a wrong one, where that can be done."""
    if not failure.mark.conclusive:
        cases = list(ladder.sharpened(failure.case, failure.run))
        sharper = first_failure(judge, cases, list(map(run, cases)), list(judge.task.points))
        failure = sharper if sharper and sharper.mark.conclusive else failure
    runs = deaths = 0
    candidates = ladder.simpler(failure.case)
    while runs < MOST_RUNS and deaths < MOST_DEATHS and (case := next(candidates, None)):
        attempt = run(case)
        runs += 1
        deaths += attempt.outcome not in (Outcome.RETURNED, Outcome.RAISED)
        smaller = failure_of(judge, case, attempt, failure.criterion)
        if smaller and smaller.mark.reason == failure.mark.reason:
            failure, candidates = smaller, ladder.simpler(case)
    return failure
