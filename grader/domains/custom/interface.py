"""The classes that `grader.custom` offers for an instructor's own task."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from grader.core.dice import Dice
from grader.core.results import Lesson


@dataclass(frozen=True)
class Problem:
    """One call of the student's function. Use only Python's built-in types.

    family    a family earns its share of the points only if all of its problems pass
    expected  anything that the checker needs; student code never sees it
    """

    family: str
    arguments: tuple[Any, ...]
    expected: Any = None


@dataclass(frozen=True)
class Diagram:
    """A tree to draw. A child of None keeps its place empty."""

    label: str
    children: Sequence[Diagram | None] = ()
    fill: Literal["plain", "red", "black"] = "plain"
    marked: bool = False


class Problems(ABC):
    @abstractmethod
    def make(self, dice: Dice) -> Iterable[Problem]:
        """The problems for one seed. All chance must come from `dice`."""

    def simpler(self, problem: Problem) -> Iterable[Problem]:
        """Strictly simpler problems, the biggest step first, so that feedback shows a small one."""
        return ()

    def rules(self) -> Sequence[str]:
        """Sentences for the handout, in Markdown."""
        return ()

    def right(self) -> Mapping[str, Callable[..., Any]]:
        """Right solutions by name, which `grader verify` requires to earn everything. Each takes
        a problem's arguments and returns an answer."""
        return {}

    def wrong(self) -> Mapping[str, Callable[..., Any]]:
        """Wrong solutions by name, which `grader verify` requires to lose points. A student
        whose answers equal one's gets that name as the diagnosis."""
        return {}


class Checker(ABC):
    """In an answer, every sequence or set has become a list, and any other object its `repr`.
    A list that was a set still equals a set with the same members."""

    @abstractmethod
    def check(self, problem: Problem, answer: Any) -> Mapping[str, str]:
        """For each criterion that the answer fails, a sentence that says why."""

    def draw(self, problem: Problem, answer: Any) -> Diagram | None:
        return None

    def snippet(self, problem: Problem) -> str:
        """Python that repeats the call on the student's machine. By default, the call itself."""
        return ""

    def lessons(self) -> Mapping[str, Lesson]:
        """An explanation and a hint for each name in `Problems.wrong`."""
        return {}
