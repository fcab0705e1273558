"""Results as plain data. Every page, table and export is rendered from these alone."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Any, Literal

from grader.core.lines import SourceLine, Walkthrough
from grader.core.tasks import Reveal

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


@dataclass(frozen=True, kw_only=True)
class MatchScore(CriterionScore):
    """For a criterion that is a match. Shares run from 0 to 1, with a draw as half a win.

    forfeits   the losses by an illegal move, an exception or a broken limit
    distinct   how many of the games differ
    low, high  a 95% interval for the share in the long run
    is_sure    whether the sequential test decided, and not the end of the games
    """

    games: int
    wins: int
    draws: int
    forfeits: int
    distinct: int
    share: float
    low: float
    high: float
    threshold: float
    is_sure: bool


@dataclass(frozen=True)
class Count:
    student: int
    reference: int


@dataclass(frozen=True)
class Picture:
    """A stored figure. `painter` names the form of `data`; see `grader.figures.pictures`."""

    painter: str
    data: dict[str, Any]


@dataclass(frozen=True)
class Finding:
    """One failure, shown on a case that students may see. Backticks mark identifiers in
    `problem` and `evidence`; everything else is verbatim text.

    traceback     the calls that lead to the exception, or else to the first wrong step
    snippet_files the files that the snippet needs beside it
    loop          the loop that was running when the call was stopped, with its indentation
    limit_advice  what to try after breaking a limit
    """

    problem: str
    evidence: tuple[str, ...] = ()
    criterion: str = ""
    picture: Picture | None = None
    snippet: str = ""
    traceback: tuple[SourceLine, ...] = ()
    error: str = ""
    output: str = ""
    output_is_end: bool = False
    loop: tuple[SourceLine, ...] = ()
    limit_advice: tuple[str, ...] = ()
    walkthrough: Walkthrough | None = None
    snippet_files: tuple[str, ...] = ()


@dataclass(frozen=True)
class Lesson:
    """What a named mistake is, and a hint. Never code. Backticks mark identifiers."""

    title: str
    explanation: str
    hint: str


@dataclass(frozen=True)
class Fault:
    """Something wrong with a task, with an example of its own. `diagnosis` is its name, if any."""

    diagnosis: str | None
    lesson: Lesson | None
    counterexample: dict[str, Any]
    finding: Finding


@dataclass(frozen=True)
class TaskResult:
    """One task's score, and what is wrong with it. The fields, in this order, are the keys in
    results.json, and the references in Canvas's comments are digests of them.

    capped           the points given back because the assignment caps this mistake's cost
    metrics          the domain's counts over all cases, except `pruned_nodes`
    other_faults     any beyond the one that `diagnosis` and `finding` describe
    other_diagnoses  always derived from `other_faults`
    """

    name: str
    score: float
    max_score: float
    cases: int
    criteria: dict[str, MatchScore | CriterionScore]
    state: Literal["run", "not attempted", "not loaded"] = "run"
    pruned_nodes: Count | None = None
    diagnosis: str | None = None
    lesson: Lesson | None = None
    counterexample: dict[str, Any] | None = None
    finding: Finding | None = None
    capped: float = 0
    metrics: dict[str, Count] = field(default_factory=dict)
    other_diagnoses: tuple[str, ...] = ()
    other_faults: tuple[Fault, ...] = ()

    def __post_init__(self) -> None:
        names = tuple(fault.diagnosis for fault in self.other_faults if fault.diagnosis)
        object.__setattr__(self, "other_diagnoses", names)

    @property
    def passed(self) -> bool:
        return self.state == "run" and all(
            all(criterion.families.values()) for criterion in self.criteria.values()
        )

    @property
    def losses(self) -> list[tuple[str, str]]:
        """Each (criterion, family) that failed."""
        return [
            (name, family)
            for name, criterion in self.criteria.items()
            for family, passed in criterion.families.items()
            if not passed
        ]

    @property
    def faults(self) -> list[Fault]:
        """Every fault that is explained, the main one first."""
        if self.finding is None:
            return list(self.other_faults)
        first = Fault(self.diagnosis, self.lesson, self.counterexample or {}, self.finding)
        return [first, *self.other_faults]


@dataclass(frozen=True)
class Note:
    """Something to tell the student about the files, apart from any one task. A `minor` one comes
    after the verdict. `neighbours` are the lines around a syntax error, as they were typed."""

    text: str
    where: SourceLine | None = None
    error: str = ""
    minor: bool = False
    neighbours: tuple[SourceLine, ...] = ()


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
    """For regrade requests. It holds hidden cases, so no student and no export receives it.
    `faults` has the traceback of each failure of the grader's own."""

    sources: dict[str, str] = field(default_factory=dict)
    origins: dict[str, str] = field(default_factory=dict)
    failures: tuple[HiddenFailure, ...] = ()
    faults: tuple[str, ...] = ()


@dataclass(frozen=True)
class Concern:
    """Lost points that staff should hear of, as they may say little about what the student knows.

    cause        text to follow the task's name, the same for everyone with this failure
    detail       what is particular to this student, such as a line number
    holds        whether the grade is held back until staff have looked
    unconfirmed  whether some points may not have been earned, so that no platform posts the score
    """

    task: str
    cause: str
    next_step: str
    detail: str = ""
    holds: bool = False
    unconfirmed: bool = False


@dataclass(frozen=True)
class Result:
    """What the runner makes of one submission.

    reason   why the status is `missing` or `error`, in words that reveal no hidden case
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
    concerns: tuple[Concern, ...] = ()

    @property
    def passed(self) -> bool:
        return self.status == "graded" and all(task.passed for task in self.tasks)


@dataclass(frozen=True)
class Adjustment:
    """The instructor's decisions about one student, kept apart from the computed score.

    points   what was added to `raw_score` and the marks, or None where there is no such sum
    reasons  for the student: each penalty, extension, override or replaced file, as a sentence
    """

    raw_score: float | None
    points: float | None
    reasons: tuple[str, ...] = ()
    comment: str = ""


class LateAdjustment(Adjustment):
    """An adjustment that includes a late penalty. This is a type and not a field, because a new
    field would change results.json and the references in Canvas's comments."""


@dataclass(frozen=True)
class Comment:
    """From staff, for the student. Its points count towards whatever it is listed under.
    `upload` says which of several uploads has the line that `where` quotes."""

    text: str
    points: float = 0
    where: SourceLine | None = None
    upload: str = ""


@dataclass(frozen=True)
class ManualMark:
    """A score of None is unmarked, which is never a zero."""

    score: float | None
    max_score: float
    comments: tuple[Comment, ...] = ()


@dataclass(frozen=True)
class Marking:
    """What staff have added by hand.

    marks     by question, as in "written.q1"
    pending   what the grade waits for: questions to mark, and decisions to confirm, such as "score"
    comments  on the work as a whole, and on its lines
    diff      what staff changed in the code before it was graded
    """

    marks: dict[str, ManualMark] = field(default_factory=dict)
    pending: tuple[str, ...] = ()
    comments: tuple[Comment, ...] = ()
    diff: str = ""

    @property
    def points(self) -> float:
        return round(sum(mark.score or 0 for mark in self.marks.values()), 6)

    def total(self, result: Result) -> float:
        """The points possible, for code and by hand."""
        return round(result.max_score + sum(each.max_score for each in self.marks.values()), 6)


@dataclass(frozen=True)
class Flag:
    """Something for staff to look at.

    kind     decides what the desk offers to do about it
    advice   the next step, for a reader who is not at the desk
    heading  the cause without this student's details, if it has any
    facts    a settled flag comes back when these change, or, if they are None, when `cause` does
    settles  for a flag that holds a grade back, the ledger's keys and values that release it

    A digest of `cause`, or of `group` and `facts`, is stored when staff settle a flag. So rewording
    a cause or a heading reopens every such flag.
    """

    kind: Literal["absent", "missing", "error", "code", "late", "points", "upload", "outdated"]
    cause: str
    advice: str = ""
    heading: str = ""
    facts: object = None
    settles: dict[str, Any] = field(default_factory=dict)

    @property
    def sentence(self) -> str:
        return f"{self.cause} {self.advice}".strip()

    @property
    def group(self) -> str:
        return self.heading or self.cause


@dataclass(frozen=True)
class Entry:
    """One submission's result and grade, from which every report and export is made.

    score      the grade to report: the result's, after any adjustment. None is no grade.
    feedback   the page's path within the output folder
    attention  for staff alone: each of `flags` but an absence, as a sentence
    flags      what staff should look at; `settled` has the flags that they have dealt with
    absent     the student handed in nothing
    report_at  when they handed in a report after the code, if that was their last upload
    """

    student: Student
    result: Result
    score: float | None
    feedback: str
    adjustment: Adjustment | None = None
    attention: tuple[str, ...] = ()
    marking: Marking = field(default_factory=Marking)
    flags: tuple[Flag, ...] = ()
    settled: tuple[Flag, ...] = ()
    absent: bool = False
    report_at: str | None = None

    @property
    def max_score(self) -> float:
        return self.marking.total(self.result)

    @property
    def has_late_penalty(self) -> bool:
        return isinstance(self.adjustment, LateAdjustment)

    @property
    def unsaid_reason(self) -> str:
        """Why there is no result, unless `attention` says so already or staff have settled it."""
        reason = self.result.reason
        said = [*self.attention, *(flag.cause for flag in self.settled)]
        if self.marking.pending or any(reason in sentence for sentence in said):
            return ""
        return reason


def for_student(result: Result, reveal: Reveal) -> Result:
    """The part of a result that the assignment lets a student see."""
    tasks = result.tasks
    if reveal != "hints":
        tasks = tuple(map(_without_names, tasks))
    if reveal == "score":
        tasks = tuple(
            replace(
                task,
                counterexample=None,
                finding=None,
                other_faults=(),
                pruned_nodes=None,
                metrics={},
                criteria={
                    name: CriterionScore(
                        each.score, each.max_score, {"all": all(each.families.values())}
                    )
                    for name, each in task.criteria.items()
                },
            )
            for task in tasks
        )
    return replace(result, tasks=tasks, staff=None, concerns=())


def _without_names(task: TaskResult) -> TaskResult:
    others = tuple(replace(fault, diagnosis=None, lesson=None) for fault in task.other_faults)
    return replace(task, diagnosis=None, lesson=None, other_faults=others)


def json_default(value: Any) -> Any:
    """For `json.dumps(..., default=json_default)`."""
    if not hasattr(value, "__dataclass_fields__"):
        raise TypeError(f"{type(value).__name__} is not plain data")
    return vars(value)
