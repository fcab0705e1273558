"""Results as plain data. Every page, table and export is rendered from these alone."""

from __future__ import annotations

from dataclasses import dataclass, field, fields, is_dataclass, replace
from typing import Any, Literal

from grader.suite import Reveal

FORMAT = 1

Status = Literal["graded", "missing", "error"]


@dataclass(frozen=True)
class Student:
    """Who handed something in, as far as the download says. Only `id` is always known.

    submitted_at  ISO 8601, with an offset only where the download gives one
    late          the LMS's own mark, or None where it makes none
    members       everyone who shares a group's submission
    """

    id: str
    name: str = ""
    email: str = ""
    sis_id: str = ""
    login: str = ""
    lms: str = ""
    submitted_at: str | None = None
    late: bool | None = None
    members: tuple[Student, ...] = ()


@dataclass(frozen=True)
class CriterionScore:
    score: float
    max_score: float
    # Each family that was judged on this criterion, and whether all its cases passed.
    families: dict[str, bool] = field(default_factory=dict)


@dataclass(frozen=True)
class PrunedNodes:
    student: int
    reference: int


@dataclass(frozen=True)
class Picture:
    """Plain data for the module of that name in `grader.feedback.painters`."""

    painter: str
    data: dict[str, Any]


@dataclass(frozen=True)
class SourceLine:
    file: str
    line: int
    function: str
    text: str


@dataclass(frozen=True)
class Lesson:
    """What a named mistake is, and a nudge. Never code. Backticks mark identifiers."""

    title: str
    explanation: str
    hint: str


@dataclass(frozen=True)
class Finding:
    """One failure, shown on a case that students may see. Backticks mark identifiers in
    `problem` and `evidence`; everything else is verbatim text."""

    problem: str
    evidence: tuple[str, ...] = ()
    criterion: str = ""
    picture: Picture | None = None
    snippet: str = ""
    traceback: tuple[SourceLine, ...] = ()
    error: str = ""
    output: str = ""


@dataclass(frozen=True)
class TaskResult:
    """`capped` is the points given back because the assignment caps this mistake's cost."""

    name: str
    score: float
    max_score: float
    cases: int
    criteria: dict[str, CriterionScore]
    state: Literal["run", "not attempted", "not loaded"] = "run"
    pruned_nodes: PrunedNodes | None = None
    diagnosis: str | None = None
    lesson: Lesson | None = None
    counterexample: dict[str, Any] | None = None
    finding: Finding | None = None
    capped: float = 0

    @property
    def passed(self) -> bool:
        return self.state == "run" and all(
            all(criterion.families.values()) for criterion in self.criteria.values()
        )


@dataclass(frozen=True)
class Note:
    """Something to tell the student about the files, apart from any one task."""

    text: str
    where: SourceLine | None = None
    error: str = ""


@dataclass(frozen=True)
class HiddenFailure:
    task: str
    family: str
    case: dict[str, Any]
    problem: str
    error: str = ""
    output: str = ""


@dataclass(frozen=True)
class StaffEvidence:
    """For regrade requests. It holds hidden cases, so no student and no export receives it."""

    sources: dict[str, str] = field(default_factory=dict)
    origins: dict[str, str] = field(default_factory=dict)
    failures: tuple[HiddenFailure, ...] = ()


@dataclass(frozen=True)
class Result:
    """What the runner makes of one submission.

    reason   why the status is `missing` or `error`
    sandbox  the layers of confinement that were active
    """

    status: Status
    score: float | None
    max_score: float
    tasks: tuple[TaskResult, ...] = ()
    notes: tuple[Note, ...] = ()
    reason: str = ""
    sandbox: tuple[str, ...] = ()
    staff: StaffEvidence | None = None

    @property
    def passed(self) -> bool:
        return self.status == "graded" and all(task.passed for task in self.tasks)


@dataclass(frozen=True)
class Adjustment:
    """The instructor's decisions about one student, kept apart from the computed score.

    points   what was added to `raw_score`, or None where there was no score to add to
    reasons  for the student: each penalty, extension, override or replaced file, as a sentence
    """

    raw_score: float | None
    points: float | None
    reasons: tuple[str, ...] = ()
    comment: str = ""


@dataclass(frozen=True)
class Entry:
    """One submission's standing, from which every report and export is made.

    score      the grade to report: the result's, after any adjustment. None is no grade.
    feedback   the page's path within the output folder
    attention  for staff alone: each thing that a human should look at, as a sentence
    """

    student: Student
    result: Result
    score: float | None
    feedback: str
    adjustment: Adjustment | None = None
    attention: tuple[str, ...] = ()


def for_student(result: Result, reveal: Reveal) -> Result:
    """The part of a result that the assignment lets a student see."""
    tasks = result.tasks
    if reveal != "hints":
        tasks = tuple(replace(task, diagnosis=None, lesson=None) for task in tasks)
    if reveal == "score":
        tasks = tuple(
            replace(
                task,
                counterexample=None,
                finding=None,
                pruned_nodes=None,
                criteria={
                    name: replace(criterion, families={"all": all(criterion.families.values())})
                    for name, criterion in task.criteria.items()
                },
            )
            for task in tasks
        )
    return replace(result, tasks=tasks, staff=None)


def json_default(value: Any) -> dict[str, Any]:
    """For `json.dumps(..., default=json_default)`."""
    if not is_dataclass(value):
        raise TypeError(f"{type(value).__name__} is not plain data")
    return {item.name: getattr(value, item.name) for item in fields(value)}
