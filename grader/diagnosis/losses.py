"""Dividing a task's lost points among the ways in which its cases failed, so that each is
explained, the costliest first.

A way of failing is a *cause*, and is known by the reason on its marks, such as "KeyError".
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence

from grader.contract.judge import AnyAssessment
from grader.contract.suite import Attempt
from grader.core.scoring import Verdict
from grader.diagnosis.shrinking import Failure, failure_of

# One mistake often fails in several ways, so a minor way gets no example if its criterion has one.
_LEAST_SHARE_SHOWN = 0.2
# These say too little to be the same cause from one criterion to another.
_VAGUE_REASONS = ("wrong", "failed")


def causes_in(verdict: Verdict) -> dict[str, str]:
    """By failed criterion. One that fails only for want of a right answer has that one's cause."""
    failed = {name: verdict.marks[name] for name in verdict.failed}
    own = {
        name: f"{mark.reason} {name}" if mark.reason in _VAGUE_REASONS else mark.reason
        for name, mark in failed.items()
    }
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

    @property
    def causes(self) -> list[str]:
        """The costliest first."""
        causes = dict.fromkeys(cause for _, cause in self._points)
        return sorted(causes, key=self.cost_of, reverse=True)

    def cost_of(self, cause: str) -> float:
        return sum(points for (_, each), points in self._points.items() if each == cause)

    def criteria_of(self, causes: Collection[str]) -> list[str]:
        """Those on which these causes lost points."""
        return list(dict.fromkeys(name for name, cause in self._points if cause in causes))

    def criteria_left_by(self, told: Mapping[str, str]) -> list[str]:
        """Those that lost points and are not explained. `told` is as from `causes_told_by`."""
        explained = {*self.criteria_of(told), *told.values()}
        return list(dict.fromkeys(name for name, _ in self._points if name not in explained))

    def causes_left_by(self, told: Mapping[str, str]) -> Iterator[str]:
        """Those that still need an example, the costliest first. `told` may grow meanwhile."""
        least = _LEAST_SHARE_SHOWN * sum(self._points.values())
        for cause in self.causes:
            is_needed = set(self.criteria_left_by(told)) & set(self.criteria_of([cause]))
            if cause not in told and (is_needed or self.cost_of(cause) >= least):
                yield cause
