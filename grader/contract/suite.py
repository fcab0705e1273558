"""What the runner works from: an assignment with its cases made."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

from grader.contract.behaviours import BehaviourTable
from grader.contract.judge import Judge
from grader.core.case import Case, Oracle, Run
from grader.core.scoring import Cap
from grader.core.tasks import About, Task
from grader.sandbox.launcher import Needs
from grader.sandbox.parcels import parcel_of


class Pair(NamedTuple):
    """A model with the mistakes of two rows of a ladder's table."""

    rows: tuple[int, int]
    run: Callable[[Case], Run]


class Ladder(Protocol):
    """Small public cases, and what is known about failing them."""

    @property
    def rungs(self) -> Sequence[Case]:
        """Smallest first."""

    @property
    def public_cases(self) -> Sequence[Case]: ...

    @property
    def table(self) -> BehaviourTable: ...

    def run_row(self, row: int, case: Case) -> Run | None:
        """What a row's model does on any case. None where the models are not at hand."""

    def pairs_with(self, rows: Iterable[int], forms: int) -> Iterator[Pair]:
        """So many of the first forms of mistake among these rows, each beside every other."""

    def simpler(self, case: Case) -> Iterator[Case]:
        """Cases strictly simpler than this one, the boldest first."""

    def sharpened(self, case: Case, run: Run) -> Iterator[Case]:
        """Cases that look the same to this run, but where its unproven answer may be wrong."""


@dataclass(frozen=True)
class TaskSuite:
    """
    losses_of        each (criterion, family) that a capped mistake can lose on these cases
    stand_in         see `Domain.stand_in`
    follows_through  see `Domain.follows_through`
    """

    task: Task[Any]
    judge: Judge[Any]
    cases: Sequence[Case]
    ladder: Ladder
    losses_of: Callable[[str], Collection[tuple[str, str]]]
    stand_in: Oracle | None = None
    follows_through: bool = False

    @property
    def caps(self) -> list[Cap]:
        return [Cap(*each) for each in self.task.caps.items()]


@dataclass(frozen=True)
class Suite:
    """An assignment with its cases made.

    packages  third-party packages that student code may import
    provided  the course's public supporting files
    starters  the starter's version of each file to hand in
    rescue    whether slips in files and names are mended
    submission_seconds  the deadline for all tasks together, if there is one
    solution  the instructor's own files, if any; no kit or package holds them
    locked    the course's files that no student's copy replaces
    remarks   for every student, on the points that this suite cannot give
    test_modules  the modules that come with the course's tests, and are not `provided`
    """

    about: About
    tasks: Sequence[TaskSuite]
    packages: Sequence[str] = ()
    provided: Mapping[str, bytes] = field(default_factory=dict)
    starters: Mapping[str, bytes] = field(default_factory=dict)
    rescue: bool = True
    submission_seconds: float | None = None
    solution: Mapping[str, bytes] = field(default_factory=dict)
    locked: Mapping[str, bytes] = field(default_factory=dict)
    remarks: Sequence[str] = ()
    test_modules: Collection[str] = ()

    @property
    def requires(self) -> dict[str, str]:
        """See `Convention.requires`."""
        return {k: v for part in self.tasks for k, v in part.judge.convention.requires.items()}

    @property
    def other_files(self) -> list[str]:
        """See `Convention.other_files`."""
        return [name for part in self.tasks for name in part.judge.convention.other_files]

    @property
    def files(self) -> dict[str, list[str]]:
        """Each file to hand in, with the names that it must define."""
        files: dict[str, list[str]] = {}
        for part in self.tasks:
            files.setdefault(part.task.file, []).extend(part.judge.convention.defined_names)
        return {file: list(dict.fromkeys(names)) for file, names in files.items()}


def needs_of(suite: Suite) -> Needs:
    return needs_of_judges([part.judge for part in suite.tasks], suite.packages)


def needs_of_judges(judges: Sequence[Judge[Any]], packages: Sequence[str]) -> Needs:
    conventions = {judge.task.name: judge.convention for judge in judges}
    tools = [name for each in conventions.values() for name in each.requires]
    return Needs(
        parcel_of(conventions),
        tuple(dict.fromkeys([*packages, *tools])),
        max(judge.task.limits.memory_mb for judge in judges),
    )
