"""Lines of a student's code as a result quotes them: one by one, or as a walkthrough."""

from __future__ import annotations

import re
from dataclasses import dataclass

_IN_A_CELL = re.compile(r"  # (cell \d+, line \d+)$")


@dataclass(frozen=True)
class SourceLine:
    file: str
    line: int
    function: str
    text: str

    @property
    def code(self) -> str:
        """The text, less the comment with which we mark a notebook's line."""
        return _IN_A_CELL.sub("", self.text)

    @property
    def name(self) -> str:
        """As in "line 12", or "cell 3, line 5"."""
        found = _IN_A_CELL.search(self.text)
        return found[1] if found else f"line {self.line}"


@dataclass(frozen=True)
class OpenCall:
    """A call that has not returned yet. `line` is a position in `Walkthrough.lines`."""

    line: int
    function: str
    variables: dict[str, str]


@dataclass(frozen=True)
class CodeStep:
    """
    calls         the innermost of the call stack, outermost first
    ran           the lines that ran since the step before, by their positions
    picture_step  the step of the picture's first search that goes with it, from 1, or 0
    """

    text: str
    calls: tuple[OpenCall, ...]
    ran: tuple[int, ...] = ()
    wrong: bool = False
    picture_step: int = 0


@dataclass(frozen=True)
class Walkthrough:
    """The student's own code on the example, step by step. `lines` are as they were typed, and
    have the same `function` if they lie in the same one."""

    lines: tuple[SourceLine, ...]
    steps: tuple[CodeStep, ...]

    @property
    def opening(self) -> CodeStep:
        return next((step for step in self.steps if step.wrong), self.steps[-1])
