"""From a computed score to the grade that is reported."""

from __future__ import annotations

from dataclasses import dataclass, field
from datetime import datetime

from grader.decisions.lateness import LatePolicy
from grader.decisions.times import duration_text, moment_text, parse_recorded
from grader.results import Adjustment, Result, Student
from grader.text import number


@dataclass(frozen=True)
class Decision:
    """One student's row of the adjustments file. Times are ISO 8601 with an offset.

    extension  the student's own due date
    submitted  when the work came in, in place of whatever the download says
    score      the final grade, whatever was computed and however late
    file       a replacement, as the row names it
    """

    extension: str | None = None
    submitted: str | None = None
    score: float | None = None
    file: str = ""
    reason: str = ""
    comment: str = ""


@dataclass
class Ruling:
    """`reasons` are for the student, and `attention` is for staff."""

    score: float | None
    reasons: list[str] = field(default_factory=list)
    attention: list[str] = field(default_factory=list)


def adjusted(
    student: Student,
    result: Result,
    decision: Decision,
    policy: LatePolicy | None,
    *,
    replaced: bool = False,
) -> tuple[float | None, Adjustment | None, list[str]]:
    """The grade, how it came from the computed score, and what a human should look at."""
    ruling = Ruling(result.score)
    if replaced:
        ruling.reasons.append("Your instructor chose or corrected the file that was graded.")
    if policy and decision.extension:
        until = moment_text(datetime.fromisoformat(decision.extension), policy.zone)
        ruling.reasons.append(f"You had an extension until {until}.")
    if decision.score is not None:
        ruling.score = decision.score
        ruling.reasons.append(f"Your instructor set the score to {number(decision.score)}.")
        if decision.score > result.max_score:
            ruling.attention.append("The score set in the adjustments is above the maximum.")
        if result.score is not None and decision.score < result.score:
            ruling.attention.append("The score set in the adjustments is below the computed one.")
    elif result.score is not None:
        _rule_on_lateness(ruling, student, result, decision, policy)
    if decision.reason:
        ruling.reasons.append(f"Reason: {decision.reason}")
    if not ruling.reasons and not decision.comment:
        return ruling.score, None, ruling.attention
    points = None
    if ruling.score is not None and result.score is not None:
        points = round(ruling.score - result.score, 6)
    adjustment = Adjustment(result.score, points, tuple(ruling.reasons), decision.comment)
    return ruling.score, adjustment, ruling.attention


def _rule_on_lateness(
    ruling: Ruling, student: Student, result: Result, decision: Decision, policy: LatePolicy | None
) -> None:
    when = decision.submitted or student.submitted_at
    if when is None and student.late:
        ruling.attention.append(
            "The LMS marks this late but gives no time, so no penalty was applied."
            + (" Enter the time under `submitted` in the adjustments." if policy else "")
        )
    if policy is None or when is None:
        return
    try:
        submitted = parse_recorded(when, policy.zone)
    except ValueError:
        ruling.attention.append(f"Its time, `{when}`, cannot be read, so no penalty was applied.")
        return
    deadline = datetime.fromisoformat(decision.extension or policy.due)
    if not (days := policy.days_late(submitted, deadline)):
        return
    lateness = (
        f"Handed in on {moment_text(submitted, policy.zone)}, "
        f"{duration_text(submitted - deadline)} late"
    )
    if not (percent := policy.penalty_percent(days)):
        ruling.attention.append(f"{lateness}; no penalty is set.")
        return
    penalty = round(result.max_score * percent / 100, 2)
    ruling.score = round(max(0.0, (result.score or 0) - penalty), 6)
    ruling.reasons.append(f"{lateness}: the penalty is {number(percent)}% of the points possible.")
    if student.late is False and not decision.submitted:
        ruling.attention.append(
            "A late penalty was applied, but the LMS calls this on time. Is there an extension?"
        )
