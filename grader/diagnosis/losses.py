"""Dividing a task's lost points among the ways in which its cases failed, so that each is
explained, the costliest first."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from grader.contract.judge import AnyAssessment
from grader.contract.suite import Attempt
from grader.core.scoring import Verdict
from grader.diagnosis.shrinking import Failure, failure_of

# One mistake often fails in several ways, so a minor way gets no example if its criterion has one.
_LEAST_SHARE_SHOWN = 0.2


class Cause(NamedTuple):
    """A way of failing: a criterion, and its mark's reason."""

    criterion: str
    reason: str


def causes_in(verdict: Verdict) -> dict[str, Cause]:
    """By failed criterion. One that fails for an earlier one's reason, or only for want of a right
    answer, has that one's cause."""
    failed = {name: verdict.marks[name] for name in verdict.failed}
    causes = {}
    for name, mark in failed.items():
        alike = (other for other, each in failed.items() if each.reason == mark.reason)
        wrong = (other for other, each in failed.items() if each.conclusive)
        first = next(alike) if mark.conclusive else next(wrong, verdict.failed[0])
        causes[name] = Cause(first, failed[first].reason)
    return causes


def cause_of(failure: Failure) -> Cause:
    return causes_in(failure.assessment.verdict)[failure.criterion]


def causes_told_by(failure: Failure) -> list[Cause]:
    """Its own cause, and any other on the same case that the same evidence shows."""
    assessment = failure.assessment
    causes = dict.fromkeys(causes_in(assessment.verdict).values())
    others = [each for each in causes if assessment.about(each.criterion) is assessment]
    return list(dict.fromkeys([cause_of(failure), *others]))


def failure_by(cause: Cause, assessments: Sequence[AnyAssessment]) -> Failure | None:
    failures = filter(None, (failure_of(each, cause.criterion) for each in assessments))
    return next((each for each in failures if cause_of(each) == cause), None)


class Losses:
    """Each criterion's lost points are shared equally among the graded cases that failed it."""

    def __init__(self, attempt: Attempt) -> None:
        counts = Counter(pair for each in attempt.verdicts for pair in causes_in(each).items())
        failures = Counter(criterion for (criterion, _), n in counts.items() for _ in range(n))
        scores = attempt.result.criteria
        self._points: dict[tuple[str, Cause], float] = {
            (name, cause): (scores[name].max_score - scores[name].score) * n / failures[name]
            for (name, cause), n in counts.items()
            if name in scores and scores[name].score < scores[name].max_score
        }

    @property
    def criteria(self) -> list[str]:
        return list(dict.fromkeys(name for name, _ in self._points))

    def cost_of(self, cause: Cause) -> float:
        return sum(points for (_, each), points in self._points.items() if each == cause)

    def criteria_of(self, causes: Collection[Cause]) -> list[str]:
        """Those on which these causes lost points."""
        return list(dict.fromkeys(name for name, cause in self._points if cause in causes))

    def unexplained(self, shown: Collection[Cause]) -> Iterator[Cause]:
        """Those that still need an example, the costliest first. `shown` may grow meanwhile."""
        least = _LEAST_SHARE_SHOWN * sum(self._points.values())
        causes = dict.fromkeys(cause for _, cause in self._points)
        for cause in sorted(causes, key=self.cost_of, reverse=True):
            explained = {*self.criteria_of(shown), *(each.criterion for each in shown)}
            is_needed = not explained.issuperset(self.criteria_of([cause]))
            if cause not in shown and (is_needed or self.cost_of(cause) >= least):
                yield cause
