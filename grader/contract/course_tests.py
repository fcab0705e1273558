"""What a judge adds when the course's own tests decide, and may themselves be at fault."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

from grader.contract.convention import CourseTestsConvention
from grader.contract.judge import Judge
from grader.core.case import Case, Run
from grader.core.results import Concern

C = TypeVar("C", bound=CourseTestsConvention[Any])


class Control(NamedTuple):
    """The same cases, run without the student's code: on the instructor's solution if there is
    one, and otherwise on `stand_in_files`. They are run only if `runs` is called."""

    is_solution: bool
    runs: Callable[[], Sequence[Run]]


class Review(NamedTuple):
    """A task's runs and points as they are to be scored, with notes for the student."""

    runs: Sequence[Run]
    points: Mapping[str, float]
    notes: Sequence[str] = ()
    concerns: Sequence[Concern] = ()


class CourseTestsJudge(Judge[C], ABC):
    @abstractmethod
    def test_name(self, case: Case) -> str: ...

    @abstractmethod
    def stand_in_files(self) -> Mapping[str, bytes]:
        """A submission that does nothing of its own."""

    @abstractmethod
    def review(self, cases: Sequence[Case], runs: Sequence[Run], control: Control) -> Review:
        """Tells what the student's code caused from what the tests would have done anyway.
        Raises `ScriptError` if they cannot work here."""
