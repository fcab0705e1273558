"""Marks, and the scoring rules that turn a family's marks into a share of its points."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, NamedTuple

from grader.core.results import TaskResult


class Mark(NamedTuple):
    """The verdict on one criterion of one case.

    reason      a short key for the kind of failure; shrinking keeps it the same. A mark that
                passes and has a reason is *excused*: see `Verdict`
    conclusive  False for an answer that is unproven, and so may yet be right
    achieved    out of `possible`, for scoring rules that give part credit
    """

    passed: bool
    reason: str = ""
    conclusive: bool = True
    achieved: float = 0
    possible: float = 0


PASS = Mark(True)
# For every case of a function that always gives one answer, even where that answer is right.
CONSTANT = Mark(False, "constant")


def mark_for(reason: str) -> Mark:
    """A failure for that reason, or a pass if it is empty."""
    return Mark(not reason, reason)


class Verdict(NamedTuple):
    """
    marks           leaves out the criteria on which this case has no bearing
    metrics         counts to report, each the student's and the reference's
    allows_excuses  if any verdict of a task says False, all of the task's excused marks fail
    """

    marks: Mapping[str, Mark]
    metrics: Mapping[str, tuple[int, int]] = {}
    allows_excuses: bool = True

    @property
    def failed(self) -> tuple[str, ...]:
        """The criteria whose marks fail."""
        return tuple(name for name, mark in self.marks.items() if not mark.passed)


@dataclass(frozen=True)
class EveryCase:
    """All or nothing, so that guessing earns nothing. The other rules loosen this one."""

    def settle(self, marks: Sequence[Mark]) -> Sequence[Mark]:
        """The marks, with any failure that the rule allows turned into a pass."""
        return marks

    def part_credit(self, marks: Sequence[Mark]) -> float:
        """The share of its points that a family earns although it failed."""
        return 0

    def rule(self) -> str:
        """For the handout, unless the domain's own rules say it."""
        return ""

    def score(self, points: float, families: Sequence[Sequence[Mark]]) -> float:
        """A criterion's points are spread evenly over the families that bear on it."""
        failed = [marks for marks in families if not all(mark.passed for mark in marks)]
        credit = len(families) - len(failed) + sum(map(self.part_credit, failed))
        return round(points * credit / len(families), 2) if failed else points


@dataclass(frozen=True)
class RareFaults(EveryCase):
    """A fault that seldom shows costs less than one that shows often. Code that guesses, or that
    lacks what a family tests, fails too many cases to earn anything."""

    MOST_CREDIT: ClassVar[float] = 0.75
    MOST_FAILURES: ClassVar[float] = 0.25

    def part_credit(self, marks: Sequence[Mark]) -> float:
        failures = sum(not mark.passed for mark in marks) / len(marks)
        return self.MOST_CREDIT * max(0, 1 - failures / self.MOST_FAILURES)

    def rule(self) -> str:
        return (
            f"A family in which under {self.MOST_FAILURES:.0%} of the cases fail still earns a "
            f"part: the fewer, the nearer to {self.MOST_CREDIT:.0%}."
        )


@dataclass(frozen=True)
class AllBut(EveryCase):
    """Up to `count` cases may fail for this `reason`, but never all of a family."""

    count: int
    reason: str

    def settle(self, marks: Sequence[Mark]) -> Sequence[Mark]:
        allowed = sum(mark.reason == self.reason for mark in marks) <= min(
            self.count, len(marks) - 1
        )
        return _passing(marks, self.reason) if allowed else marks


@dataclass(frozen=True)
class AtLeastOne(EveryCase):
    """Once one case passes, the others may fail for this `reason`."""

    reason: str

    def settle(self, marks: Sequence[Mark]) -> Sequence[Mark]:
        return _passing(marks, self.reason) if any(mark.passed for mark in marks) else marks


@dataclass(frozen=True)
class PartCredit(EveryCase):
    """A failed family earns up to half, as what it achieved rises from `nothing` to `full`."""

    nothing: float = 0
    full: float = 1

    def part_credit(self, marks: Sequence[Mark]) -> float:
        return min(1, max(0, (share(marks) - self.nothing) / (self.full - self.nothing))) / 2


@dataclass(frozen=True)
class Share(PartCredit):
    """A share of `full` earns every point, if cases failed only for `tolerated` reasons."""

    tolerated: tuple[str, ...] = ()

    def settle(self, marks: Sequence[Mark]) -> Sequence[Mark]:
        sound = all(mark.passed or mark.reason in self.tolerated for mark in marks)
        return _passing(marks, *self.tolerated) if sound and share(marks) >= self.full else marks


@dataclass(frozen=True)
class Thresholds(EveryCase):
    """Each threshold that is met earns an equal share. Any other failure forfeits them all."""

    def part_credit(self, marks: Sequence[Mark]) -> float:
        return share(marks) if all(mark.passed or mark.possible for mark in marks) else 0


@dataclass(frozen=True)
class Weighted(EveryCase):
    """Each case earns what it `achieved`, which may be more than was `possible`, or negative."""

    def score(self, points: float, families: Sequence[Sequence[Mark]]) -> float:
        achieved = total(mark.achieved for marks in families for mark in marks)
        possible = total(mark.possible for marks in families for mark in marks)
        if possible in (0, points):
            return achieved
        return points if achieved == possible else round(points * achieved / possible, 2)


@dataclass(frozen=True)
class Cap:
    """A task whose only fault is this `mistake` loses at most `most_lost` points."""

    mistake: str
    most_lost: float

    def applied_to(self, result: TaskResult) -> TaskResult:
        refund = round(max(0, result.max_score - self.most_lost - result.score), 2)
        return replace(result, score=total([result.score, refund]), capped=refund)


def share(marks: Sequence[Mark]) -> float:
    """What was achieved, out of what was possible."""
    possible = sum(mark.possible for mark in marks)
    return possible and sum(min(mark.achieved, mark.possible) for mark in marks) / possible


def total(points: Iterable[float]) -> float:
    return round(float(sum(points)), 6)


def _passing(marks: Sequence[Mark], *reasons: str) -> list[Mark]:
    return [PASS if mark.reason in reasons else mark for mark in marks]
