"""Dividing a task's lost points among the ways in which its cases failed, so that each is
explained, the costliest first.

A way of failing is a *cause*, and is known by the reason on its marks, such as "KeyError".
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence

from grader.contract.judge import AnyAssessment
from grader.contract.suite import Attempt
from grader.core.scoring import Verdict
from grader.diagnosis.shrinking import Failure, failure_of

# One mistake often fails in several ways, so a minor way gets no example if its criterion has one.
_LEAST_SHARE_SHOWN = 0.2


def causes_in(verdict: Verdict) -> dict[str, str]:
    """By failed criterion. One that fails only for want of a right answer has that one's cause."""
    failed = {name: verdict.marks[name] for name in verdict.failed}
    # This reason says too little to be the same from one criterion to another.
    own = {n: f"wrong {n}" if each.reason == "wrong" else each.reason for n, each in failed.items()}
    first = min(failed, key=lambda name: not failed[name].conclusive, default="")
    return {name: own[name if mark.conclusive else first] for name, mark in failed.items()}


def cause_of(failure: Failure) -> str:
    return causes_in(failure.assessment.verdict)[failure.criterion]


def causes_told_by(failure: Failure) -> dict[str, str]:
    """Its own cause and any other that the same evidence shows, each with its criterion."""
    assessment, told = failure.assessment, {cause_of(failure): failure.criterion}
    if not assessment.has_separate_faults:
        for criterion, cause in causes_in(assessment.verdict).items():
            told.setdefault(cause, criterion)
    return told


def failure_by(cause: str, assessments: Sequence[AnyAssessment]) -> Failure | None:
    for assessment in assessments:
        for criterion, each in causes_in(assessment.verdict).items():
            if each == cause and (failure := failure_of(assessment, criterion)):
                return failure
    return None


class Losses:
    """Each criterion's lost points are shared equally among the graded cases that failed it."""

    def __init__(self, attempt: Attempt) -> None:
        counts = Counter(pair for each in attempt.verdicts for pair in causes_in(each).items())
        failures = Counter(criterion for criterion, _ in counts.elements())
        lost = {name: each.max_score - each.score for name, each in attempt.result.criteria.items()}
        self._points = {
            (criterion, cause): lost[criterion] * count / failures[criterion]
            for (criterion, cause), count in counts.items()
            if lost.get(criterion)
        }

    def cost_of(self, cause: str) -> float:
        return sum(points for (_, each), points in self._points.items() if each == cause)

    def criteria_of(self, causes: Collection[str]) -> list[str]:
        """Those on which these causes lost points."""
        return list(dict.fromkeys(name for name, cause in self._points if cause in causes))

    def criteria_left_by(self, shown: Iterable[Failure]) -> list[str]:
        """Those that lost points, and of which these examples say nothing."""
        told = [pair for failure in shown for pair in causes_told_by(failure).items()]
        explained = {*self.criteria_of(dict(told)), *(criterion for _, criterion in told)}
        return list(dict.fromkeys(name for name, _ in self._points if name not in explained))

    def causes_left_by(self, shown: Sequence[Failure]) -> Iterator[str]:
        """Those that still need an example, the costliest first. `shown` may grow meanwhile."""
        least = _LEAST_SHARE_SHOWN * sum(self._points.values())
        causes = dict.fromkeys(cause for _, cause in self._points)
        for cause in sorted(causes, key=self.cost_of, reverse=True):
            is_told = any(cause in causes_told_by(failure) for failure in shown)
            is_needed = set(self.criteria_left_by(shown)) & set(self.criteria_of([cause]))
            if not is_told and (is_needed or self.cost_of(cause) >= least):
                yield cause
