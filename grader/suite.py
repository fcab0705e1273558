"""What the runner works from: tasks, their cases, and what became of running one."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Protocol

if TYPE_CHECKING:
    from grader.kinds.judge import Judge

Reveal = Literal["score", "evidence", "hints"]


@dataclass(frozen=True, eq=False)
class Case:
    """One question for the student's function. Every part is plain data.

    visible   goes to the child process
    secret    numbers that the child may ask for one at a time, by position; asking is recorded
    expected  whatever the judge needs; it never leaves the grader
    """

    family: str
    visible: Any
    secret: Sequence[float] = ()
    expected: Any = None
    # Work that depends on the case alone, kept for the next submission.
    memo: dict[Any, Any] = field(default_factory=dict, repr=False)


class Outcome(str, Enum):
    RETURNED = "returned"
    RAISED = "raised"
    TIMEOUT = "timeout"
    MEMORY = "memory"
    CRASHED = "crashed"
    # Not run, because an earlier case of its family cost the child its life.
    SKIPPED = "skipped"


class Run(NamedTuple):
    """What the student's function did on one case. Only `reads` is beyond the student's control."""

    outcome: Outcome
    answer: Any = None
    reads: tuple[int, ...] = ()
    output: str = ""
    error_type: str = ""
    error_text: str = ""
    # (file, line, function) in the student's own files, outermost first.
    frames: tuple[tuple[str, int, str], ...] = ()


@dataclass(frozen=True)
class Limits:
    cpu_seconds: float = 1.0
    # Once a case has timed out, the task's other cases get this long, so that a hang is cheap.
    cpu_seconds_after_timeout: float = 1.0
    load_cpu_seconds: float = 2.0
    memory_mb: int = 512


@dataclass(frozen=True)
class Task:
    """One function to grade. `options` holds the settings of its kind, as plain data."""

    name: str
    file: str
    function: str
    points: Mapping[str, float]
    limits: Limits = Limits()
    options: Mapping[str, Any] = field(default_factory=dict)
    caps: Mapping[str, float] = field(default_factory=dict)


Behaviour = Mapping[str, Any]


class Ladder(Protocol):
    """Small public cases, and what is known about failing them."""

    @property
    def rungs(self) -> Sequence[Case]:
        """Smallest first."""

    @property
    def public_cases(self) -> Sequence[Case]: ...

    @property
    def model_names(self) -> Sequence[str]:
        """The mistake that each model makes; many models share a name."""

    def model_behaviour(self, model: int, rung: int) -> Behaviour: ...

    def simpler(self, case: Case) -> Iterator[Case]:
        """Cases strictly simpler than this one, the boldest first."""

    def sharpened(self, case: Case, run: Run) -> Iterator[Case]:
        """Cases that look the same to this run, but where its unproven answer may be wrong."""


@dataclass(frozen=True)
class TaskSuite:
    task: Task
    judge: Judge
    cases: Sequence[Case]
    ladder: Ladder


@dataclass(frozen=True)
class About:
    """What every output needs to know about the assignment."""

    name: str
    title: str
    max_score: float
    reveal: Reveal = "hints"


@dataclass(frozen=True)
class Suite:
    """An assignment with its cases made.

    packages  third-party packages that student code may import
    provided  the starter's supporting files, used where a student did not hand them back
    """

    about: About
    tasks: Sequence[TaskSuite]
    packages: Sequence[str] = ()
    provided: Mapping[str, bytes] = field(default_factory=dict)

    @property
    def files(self) -> dict[str, list[str]]:
        """Each file to hand in, with the names that it must define."""
        files: dict[str, list[str]] = {}
        for part in self.tasks:
            files.setdefault(part.task.file, []).append(part.task.function)
        return files


@dataclass(frozen=True)
class Program:
    """A submission made ready to run: Python files are UTF-8 and have the names the tasks expect.

    origins  for each file taken from the submission, the path under which it was handed in
    """

    files: Mapping[str, bytes]
    origins: Mapping[str, str] = field(default_factory=dict)
    notes: Sequence[str] = ()

    def line(self, file: str, number: int) -> str:
        lines = self.files.get(file, b"").splitlines()
        text = lines[number - 1] if 0 < number <= len(lines) else b""
        return text.decode("utf-8", "replace").strip()[:200]
