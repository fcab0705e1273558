"""The half of a task kind that decides. It ships in the student kit, so it holds no solver."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from types import MappingProxyType
from typing import Any, NamedTuple

from grader.results import Finding, Lesson, Picture
from grader.suite import Behaviour, Case, Run, Task


class Mark(NamedTuple):
    """The verdict on one criterion of one case.

    reason      a short key for the kind of failure; shrinking keeps it the same
    conclusive  False for an answer that is unproven, and so may yet be right
    achieved    with `possible`, the makings of partial credit
    """

    passed: bool
    reason: str = ""
    conclusive: bool = True
    achieved: float = 0
    possible: float = 0


PASS = Mark(True)


class Verdict(NamedTuple):
    """`marks` leaves out the criteria on which this case has no bearing."""

    marks: Mapping[str, Mark]
    # Nodes pruned by the student and by the reference.
    pruned: tuple[int, int] | None = None


@dataclass(frozen=True)
class Replay:
    """What a snippet needs to repeat a failure: `earlier` are calls that must come first."""

    case: Case
    criterion: str
    run: Run
    earlier: Sequence[Case] = ()


class Judge(ABC):
    # The driver's module first, then any others that it imports from the grader.
    driver: Sequence[str]
    lessons: Mapping[str, Lesson] = MappingProxyType({})

    def __init__(self, task: Task) -> None:
        self.task = task

    @abstractmethod
    def verdict(self, case: Case, run: Run) -> Verdict:
        """Judge one run by itself, whatever its outcome and however odd its answer."""

    @abstractmethod
    def describe(self, case: Case) -> dict[str, Any]:
        """The case as people write it, for `counterexample` in results.json."""

    @abstractmethod
    def finding(self, case: Case, run: Run, criterion: str) -> Finding:
        """The problem and the evidence, for a run that returned and failed `criterion`."""

    def picture(self, case: Case, run: Run) -> Picture | None:
        return None

    def snippet(self, replay: Replay) -> str:
        """Python that, run beside the student's file, fails as the replayed run did."""
        return ""

    def verdicts(self, cases: Sequence[Case], runs: Sequence[Run]) -> list[Verdict]:
        """Judge a whole task; override this for rules that look across cases."""
        return [self.verdict(case, run) for case, run in zip(cases, runs, strict=True)]

    def family_credit(self, criterion: str, marks: Sequence[Mark]) -> float:
        """The share of a family's points earned. All or nothing, so that guessing earns none."""
        return float(all(mark.passed for mark in marks))

    def behaviour(self, case: Case, run: Run) -> Behaviour:
        """For each criterion, what to compare with the models' runs, as hashable plain data."""
        return dict.fromkeys(self.task.points, (run.outcome.value, repr(run.answer)))

    def recognise(self, cases: Sequence[Case], runs: Sequence[Run]) -> str | None:
        """Name a mistake that is plain from the runs alone, without models."""
        return None
