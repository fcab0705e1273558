"""Work that would be charged for lateness, if only it were known how much."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Sequence

from grader.core.results import Flag
from grader.core.times import parse_recorded
from grader.course.decisions.applying import WAIVED, Terms
from grader.course.decisions.facts import Outdated
from grader.course.store.history import history_of, later_report
from grader.course.store.records import Record, RunSettings

# How many days late a time is, or None if there is no time that can be read.
DaysLate = Callable[[str | None], int | None]

_ADVICE = (
    "There is no grade until you give the time or waive it, in `grader review` or under "
    f"`submitted` in the adjustments: write the time, or `{WAIVED}`."
)


def untimed_flag(
    work: Record, settings: RunSettings, terms: Terms, lapsed: Sequence[Outdated]
) -> Flag | None:
    """The grade waits for the answer to this flag."""
    policy, decision = settings.late, terms.decision
    if not (policy and policy.charges and settings.holds_late_work):
        return None
    has_points = work.result.score is not None or terms.zero
    if not has_points or decision.submitted or decision.score is not None:
        return None

    def days_late(time: str | None) -> int | None:
        with contextlib.suppress(ValueError):
            return policy.days_late(parse_recorded(time or "", policy.zone), terms.deadline(policy))
        return None

    student = work.student
    has_no_time = days_late(student.submitted_at) is None
    typed_before = [each.then["value"] for each in lapsed if each.key == "submitted"]
    if has_no_time and student.late:
        cause = "The LMS marks this late but gives no time."
    elif has_no_time and student.late is None and any(map(days_late, typed_before)):
        cause = "An earlier upload was late, and this one has no time."
    elif _only_earlier_uploads_have_times(work):
        cause = "The latest upload has no time of its own. Is the worksheet as new as the download?"
    elif settings.about.manual and _report_is_later_than_code(work, days_late):
        cause = "A document to mark came in late, after the code."
    else:
        return None
    facts = [(each.digest, each.attachment) for each in history_of(work)]
    return Flag("late", cause, _ADVICE, facts=facts, settles={"submitted": WAIVED})


def _only_earlier_uploads_have_times(work: Record) -> bool:
    history = history_of(work)
    if not any(each.submitted_at for each in history):
        return False
    return history[-1].submitted_at is None and history[-1].late is None


def _report_is_later_than_code(work: Record, days_late: DaysLate) -> bool:
    """One that is only sent again does not count."""
    if (report := later_report(work)) is None:
        return False
    known = {digest for each in history_of(work)[:-1] for digest in each.files.values()}
    if not report.left_out and known.issuperset(report.files.values()):
        return False
    if (days := days_late(report.submitted_at)) is not None:
        return days > (days_late(work.student.submitted_at) or 0)
    return bool(report.late and not work.student.late)
