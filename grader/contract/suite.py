"""What the runner works from, a suite, and what it makes of each task, an attempt."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from grader.contract.convention import CourseTestsConvention
from grader.contract.diagnostics import Diagnostics
from grader.contract.judge import AnyAssessment, Doubt, Judge
from grader.core.case import Case, Oracle, Run
from grader.core.results import Concern, TaskResult
from grader.core.scoring import Cap, Verdict
from grader.core.tasks import About, Task
from grader.core.text import listing
from grader.sandbox.dependencies import pickle_of
from grader.sandbox.launcher import Needs
from grader.sandbox.messages import Loaded
from grader.sandbox.session import OUT_OF_TIME, StandIn


@dataclass(frozen=True)
class TaskSuite:
    """
    losses_of  each (criterion, family) that a capped mistake can lose on these cases
    stand_in, uses_stand_ins  see `Kind`
    """

    task: Task[Any]
    judge: Judge[Any]
    cases: Sequence[Case]
    diagnostics: Diagnostics
    losses_of: Callable[[str], Collection[tuple[str, str]]]
    stand_in: Oracle | None = None
    uses_stand_ins: bool = False

    @property
    def caps(self) -> list[Cap]:
        return [Cap(*each) for each in self.task.caps.items()]


@dataclass(frozen=True)
class Suite:
    """An assignment with its cases made.

    packages            third-party packages that student code may import
    provided            the course's public supporting files
    starters            the starter's version of each file to hand in
    rescue              whether typos in files and names are repaired
    submission_seconds  the deadline for all tasks together, if there is one
    solution            the instructor's own files, if any; no kit or package holds them
    locked              the course's files that no student's copy replaces
    remarks             for every student, on the points that this suite cannot give
    test_modules        the modules that come with the course's tests, and are not `provided`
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
        """Like the next two, this gathers a field of `CourseTestsConvention` over the tasks."""
        return _requires(part.judge for part in self.tasks)

    @property
    def other_files(self) -> list[str]:
        tests = _course_tests(part.judge for part in self.tasks)
        return [name for each in tests for name in each.other_files]

    @property
    def reserved_paths(self) -> list[str]:
        tests = _course_tests(part.judge for part in self.tasks)
        return [path for each in tests for path in each.reserved_paths]

    @property
    def files(self) -> dict[str, list[str]]:
        """Each file to hand in, with the names that it must define."""
        files: dict[str, list[str]] = {}
        for part in self.tasks:
            convention, names = part.judge.convention, files.setdefault(part.task.file, [])
            if isinstance(convention, CourseTestsConvention):
                names.extend(convention.defined_names)
            elif not part.task.call.script:
                names.append(part.task.defined_name)
        return {file: list(dict.fromkeys(names)) for file, names in files.items()}


@dataclass
class Attempt:
    """One task of one submission, run and scored.

    loaded     None if the task's file was not handed in
    verdicts   the assessments' own, after the rules that look across cases
    stand_ins  those that took the place of the student's other functions
    consulted  the tasks of the stand-ins that were really called
    notes, concerns  see `Review`
    """

    part: TaskSuite
    result: TaskResult
    loaded: Loaded | None = None
    assessments: Sequence[AnyAssessment] = ()
    verdicts: Sequence[Verdict] = ()
    stand_ins: Sequence[StandIn] = ()
    consulted: Collection[str] = ()
    notes: Sequence[str] = ()
    concerns: Sequence[Concern] = ()
    doubt: Doubt | None = None

    @property
    def runs(self) -> list[Run]:
        return [each.run for each in self.assessments]

    @property
    def replaced_functions(self) -> str:
        """For a sentence; empty if there are none."""
        return listing([f"`{s.function}`" for s in self.stand_ins if s.task in self.consulted])

    @property
    def failed_a_case(self) -> bool:
        return bool(self.assessments) and not self.result.passed

    @property
    def needs_explaining(self) -> bool:
        """Runs that do not repeat may have a fault to show, although it cost nothing."""
        return self.failed_a_case or (bool(self.assessments) and not self.part.judge.repeats)

    @property
    def ran_out_of_time(self) -> bool:
        return OUT_OF_TIME in self.runs


def needs_of(suite: Suite) -> Needs:
    return needs_of_judges([part.judge for part in suite.tasks], suite.packages)


def needs_of_judges(judges: Sequence[Judge[Any]], packages: Sequence[str]) -> Needs:
    return Needs(
        pickle_of({judge.task.name: judge.convention for judge in judges}),
        tuple(dict.fromkeys([*packages, *_requires(judges)])),
        max(judge.task.limits.memory_mb for judge in judges),
    )


def _course_tests(judges: Iterable[Judge[Any]]) -> list[CourseTestsConvention[Any]]:
    conventions = (judge.convention for judge in judges)
    return [each for each in conventions if isinstance(each, CourseTestsConvention)]


def _requires(judges: Iterable[Judge[Any]]) -> dict[str, str]:
    return {name: pip for each in _course_tests(judges) for name, pip in each.requires.items()}
