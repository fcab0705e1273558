"""From a computed score to the grade that is reported: marks, adjustments and late penalties."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from grader.core.lines import SourceLine
from grader.core.results import (
    Adjustment,
    Comment,
    Flag,
    LateAdjustment,
    ManualMark,
    Marking,
    Result,
    Student,
)
from grader.core.text import number
from grader.core.times import LatePolicy, duration_text, moment_text, parse_recorded
from grader.course.decisions.ledger import Values, line_of, under

# In place of a time under `submitted`: the work counts as on time.
WAIVED = "waived"
NO_TIME = "The LMS marks this late but gives no time, so no penalty was applied."

# Where a question's rubric starts.
FULL, ZERO = "full", "zero"


@dataclass(frozen=True)
class Decision:
    """One student's row of the adjustments file. Times are ISO 8601 with an offset.

    extension  the student's own due date
    submitted  when the work came in, in place of whatever the download says; or `WAIVED`
    score      the final grade, whatever was computed and however late
    file       a replacement, as the row names it
    adjust     points to add, or to take away
    marks      by question
    confirmed  the codes by which the row confirms decisions whose facts have changed
    """

    extension: str | None = None
    submitted: str | None = None
    score: float | None = None
    file: str = ""
    reason: str = ""
    comment: str = ""
    adjust: float | None = None
    marks: dict[str, float] = field(default_factory=dict)
    confirmed: str = ""

    def values(self) -> dict[str, Any]:
        """Whatever is set, under the ledger's keys."""
        values = vars(self) | {f"mark/{question}": mark for question, mark in self.marks.items()}
        del values["marks"]
        return {key: value for key, value in values.items() if value not in (None, "")}

    @staticmethod
    def among(values: Values) -> Decision:
        given = {key: values[key] for key in Decision.__dataclass_fields__ if key in values}
        return Decision(**given, marks=under("mark", values))


@dataclass(frozen=True)
class Terms:
    """All that staff have decided about one grade, and that still holds.

    zero              whether having no code to grade counts as 0 points, instead of no grade
    waiting           what has to be confirmed or given before there is a grade
    shared_extension  a partner's extension, which counts but is never mentioned
    """

    decision: Decision
    zero: bool = False
    waiting: Sequence[str] = ()
    shared_extension: str | None = None

    def deadline(self, policy: LatePolicy) -> datetime:
        due = self.decision.extension or self.shared_extension or policy.due
        return datetime.fromisoformat(due)


@dataclass
class Ruling:
    """`earned` is the points for code and marks, before any adjustment. `reasons` are for the
    student, and `flags` are for staff."""

    earned: float | None
    reasons: list[str]
    score: float | None = None
    pending: tuple[str, ...] = ()
    adjustment: Adjustment | None = None
    flags: list[Flag] = field(default_factory=list)
    has_late_penalty: bool = False


def apply_decisions(
    student: Student,
    result: Result,
    terms: Terms,
    marking: Marking,
    policy: LatePolicy | None,
    reasons: Sequence[str] = (),
) -> Ruling:
    decision, total, code = terms.decision, marking.total(result), result.score
    ruling = Ruling(None, list(reasons), pending=tuple(terms.waiting))
    if terms.zero and result.status == "missing":
        code = 0
        ruling.reasons.append("There was no code to grade, so the code earns no points.")
    if code is not None:
        ruling.earned = round(code + marking.points, 6)
    if policy and decision.extension:
        until = moment_text(terms.deadline(policy), policy.zone)
        ruling.reasons.append(f"You had an extension until {until}.")
    if decision.score is not None and not terms.waiting:
        ruling.score = decision.score
        ruling.reasons.append(f"Your instructor set the score to {number(decision.score)}.")
        if decision.score > total:
            cause = "The score set in the adjustments is above the maximum."
            ruling.flags.append(Flag("points", cause, facts=decision.score))
    elif decision.score is None and ruling.earned is not None:
        change = sum(each.points for each in marking.comments) + (decision.adjust or 0)
        if "submitted" not in terms.waiting:
            change -= _late_penalty(ruling, student, total, terms, policy)
        if decision.adjust:
            ruling.reasons.append(f"Your instructor adjusted the score by {decision.adjust:+.15g}.")
        unmarked = [name for name, mark in marking.marks.items() if mark.score is None]
        ruling.pending = tuple(dict.fromkeys((*unmarked, *terms.waiting)))
        if not ruling.pending:
            ruling.score = round(max(0.0, ruling.earned + change), 6) if change else ruling.earned
        if (ruling.score or 0) > total:
            cause = "The adjustments take the score above the maximum."
            ruling.flags.append(Flag("points", cause, facts=change))
        if (decision.adjust or 0) < -total:
            cause = "The deduction is more than all the points that there are."
            ruling.flags.append(Flag("points", cause, facts=decision.adjust))
    if decision.reason:
        ruling.reasons.append(f"Reason: {decision.reason}")
    points = None
    if ruling.score is not None and ruling.earned is not None:
        points = round(ruling.score - ruling.earned, 6)
    if ruling.reasons or decision.comment or points:
        kind = LateAdjustment if ruling.has_late_penalty else Adjustment
        ruling.adjustment = kind(result.score, points, tuple(ruling.reasons), decision.comment)
    return ruling


def _late_penalty(
    ruling: Ruling, student: Student, total: float, terms: Terms, policy: LatePolicy | None
) -> float:
    """The points to deduct. It also adds the reason and any flags to `ruling`."""
    typed = terms.decision.submitted
    when = typed or student.submitted_at
    if when is None and student.late:
        ruling.flags.append(Flag("late", NO_TIME))
    if policy is None or when is None or when == WAIVED:
        return 0
    try:
        submitted = parse_recorded(when, policy.zone)
    except ValueError:
        cause = f"Its time, `{when}`, cannot be read, so no penalty was applied."
        ruling.flags.append(Flag("late", cause))
        return 0
    deadline = terms.deadline(policy)
    if not (days := policy.days_late(submitted, deadline)):
        return 0
    lateness = (
        f"Handed in on {moment_text(submitted, policy.zone)}, "
        f"{duration_text(submitted - deadline)} late"
    )
    if not (percent := policy.penalty_percent(days)):
        heading = "Handed in late; no penalty is set."
        ruling.flags.append(Flag("late", f"{lateness}; no penalty is set.", heading=heading))
        return 0
    ruling.reasons.append(f"{lateness}: the penalty is {number(percent)}% of the points possible.")
    ruling.has_late_penalty = True
    if student.late is False and not typed:
        cause = "A late penalty was applied, but the LMS calls this on time."
        ruling.flags.append(Flag("late", cause, "Is there an extension?", facts=days))
    return round(total * percent / 100, 2)


def marking_of(
    manual: Mapping[str, float], values: Values, rubric: Values, upload_of: Callable[[Values], str]
) -> Marking:
    """Marks and comments, from what was typed and from the rubric. `pending` is left empty.

    rubric     the rubric's comments by id
    upload_of  which upload a line comment is about, in words
    """
    marks = {}
    for question, most in manual.items():
        comments = given(question, values, rubric)
        if own := values.get(f"comment/{question}"):
            comments.append(Comment(own))
        marks[question] = ManualMark(mark_of(question, most, values, rubric), most, tuple(comments))
    lines = [
        (SourceLine(comment["file"], line_of(key)[0], "", comment["source"]), comment)
        for key, comment in under("line", values).items()
    ]
    on_lines = [
        Comment(comment["text"], where=where, upload=upload_of(comment))
        for where, comment in sorted(lines, key=lambda each: (each[0].file, each[0].line))
    ]
    return Marking(marks, (), (*given("", values, rubric), *on_lines))


def given(question: str, values: Values, rubric: Values) -> list[Comment]:
    """The rubric comments that were given on a question, or with "" on the whole work."""
    items = (rubric.get(each) for each in values.get(f"rubric/{question}", ()))
    return [Comment(item["text"], item["points"]) for item in items if item]


def mark_of(question: str, most: float, values: Values, rubric: Values) -> float | None:
    """Rubric points are added to the typed mark or, with none, to where the rubric started when
    they were given. So a later change of that starting point moves no mark."""
    comments = given(question, values, rubric)
    mark: float | None = values.get(f"mark/{question}")
    if mark is None and comments:
        mark = {FULL: most, ZERO: 0}.get(values.get(f"start/{question}", ""))
    if mark is None or mark > most:
        return None
    return round(min(max(mark + sum(each.points for each in comments), 0), most), 6)


def first_start(points: Iterable[float]) -> str | None:
    """The starting point that the first rubric comment with points implies."""
    return next((ZERO if each > 0 else FULL for each in points if each), None)
