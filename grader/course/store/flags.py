"""What staff should look at. A concern that most of the class shares is flagged once, for all."""

from __future__ import annotations

import contextlib
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import replace

from grader.core.faults import fault_log
from grader.core.files import digest_of
from grader.core.results import Concern, Flag
from grader.core.text import listing, number
from grader.core.times import parse_recorded
from grader.course.decisions.facts import Outdated
from grader.course.decisions.scores import WAIVED, Decision, Terms
from grader.course.store.history import current_documents, later_report
from grader.course.store.records import Basis, Record, RunSettings, SharedConcern
from grader.submission.reading import may_be_written_work, quoted

_BASIS_PARTS = {
    "assignment": "another version of the assignment",
    "seed": "another seed",
    "grader": "another version of the grader",
}
_WHY_REJECTED = {
    "error": "The grader failed on the latest attempt ({}), so the earlier grade stands.",
    "missing": "The latest upload cannot be graded ({}), so the earlier grade stands.",
    "older": "A download with an older upload was graded last; the newer one stands. "
    "To use the older one, name it under `file` in the adjustments.",
}
_UNTIMED_ADVICE = (
    "There is no grade until you give the time or waive it, in `grader review` or under "
    f"`submitted` in the adjustments: write the time, or `{WAIVED}`."
)
# Fewer students could share a failure by chance.
_FEWEST_SHARING = 4


def fingerprint(flag: Flag, upload: str = "") -> str:
    """A settled flag stays settled for as long as this stays the same."""
    return digest_of((flag.cause if flag.facts is None else (flag.group, flag.facts), upload))[:16]


def settled_key(flag: Flag, upload: str = "") -> str:
    return f"settled/{fingerprint(flag, upload)}"


def record_flags(
    record: Record, settings: RunSettings, decision: Decision, *, zero: bool
) -> Iterator[Flag]:
    """`zero` is whether staff have said that work with no result earns nothing."""
    result = record.result
    yield from (Flag("upload", warning) for warning in record.warnings)
    if warning := settings.remarks.get(record.student.id):
        yield Flag("upload", warning)
    if rejected := record.setback:
        cause = _WHY_REJECTED.get(rejected.cause, "{}").format(rejected.reason)
        if rejected.cause == "missing" and later_report(record):
            cause = "The latest upload has documents and no code, so the earlier code stands."
        yield Flag("upload", cause)
    if settings.about.manual:
        yield from _documents_left_out(record)
    if decision.score is None:
        if record.copied:
            cause = (
                f"Nearly a verbatim copy of {record.copied}, which is published with the grader."
            )
            yield Flag("points", cause, "" if decision.adjust else "Nothing was deducted for it.")
        if not (zero and result.status == "missing"):
            yield from _why_no_result(record, decision)
        yield from holding_flags(record)
        yield from _concern_flags([c for c in result.concerns if not c.holds], settings.shared)
    if result.status != "graded":
        return
    if stale := _stale_parts(record.basis, settings.basis):
        advice = "Grade its download again to bring it up to date."
        facts = record.basis, settings.basis
        yield Flag("upload", f"Graded with {listing(stale)}.", advice, facts=facts)
    if record.before_upgrade and decision.score is None:
        before, now = record.before_upgrade, (result.score or 0, result.max_score)
        heading = "The same files scored more before the grader was upgraded."
        scores = ", and now ".join(f"{number(a)} of {number(b)}" for a, b in (before, now))
        advice = (
            "The grader's changelog lists the stricter rules. To keep the earlier score, set it in "
            "`grader review` or under `score` in the adjustments."
        )
        yield Flag("points", f"{heading[:-1]}: {scores}.", advice, heading)
    best = max((score for _, score in record.superseded if score is not None), default=0)
    if best > (result.score or 0):
        heading = "An earlier upload scored more."
        yield Flag("points", f"{heading[:-1]}: {number(best)}.", heading=heading)


def holding_flags(record: Record) -> Iterator[Flag]:
    """The grade waits until each is settled, which keeps the score, or a final score is set."""
    for flag in _concern_flags([each for each in record.result.concerns if each.holds], ()):
        yield replace(flag, settles={settled_key(flag, record.upload): flag.cause})


def _documents_left_out(record: Record) -> Iterator[Flag]:
    for document in current_documents(record):
        if document.left_out and may_be_written_work(document.path):
            cause = f"{quoted(document.path)} {document.left_out}, so markers cannot see it."
            yield Flag("upload", cause, "Open it in the download.", "A document was not kept.")


def _why_no_result(record: Record, decision: Decision) -> Iterator[Flag]:
    result = record.result
    if record.is_absence and decision.extension:
        yield Flag("absent", f"Nothing to grade: {result.reason}, but there is an extension.")
    elif record.is_absence:
        yield Flag("absent", f"Nothing to grade: {result.reason}.")
    elif result.status == "missing":
        advice = (
            "If the work is there or was sent another way, choose it in `grader review`, or "
            "name it under `file` in the adjustments."
        )
        yield Flag("missing", f"Nothing to grade: {result.reason}.", advice)
    elif result.status == "error":
        log = " The traceback is in staff/faults.log." if fault_log(result) else ""
        yield Flag(
            "error", f"The grader failed: {result.reason}.", f"Fix that, and grade again.{log}"
        )


def _stale_parts(graded_with: Basis, current: Basis) -> list[str]:
    return [
        words
        for part, words in _BASIS_PARTS.items()
        if getattr(graded_with, part) != getattr(current, part)
    ]


def untimed_flag(
    work: Record, settings: RunSettings, terms: Terms, lapsed: Sequence[Outdated]
) -> Flag | None:
    """A flag for work that may be late by an unknown amount. The grade waits for its answer."""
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
    facts = [(each.digest, each.attachment) for each in work.history]
    return Flag("late", cause, _UNTIMED_ADVICE, facts=facts, settles={"submitted": WAIVED})


def _only_earlier_uploads_have_times(work: Record) -> bool:
    history = work.history
    if not any(each.submitted_at for each in history):
        return False
    return history[-1].submitted_at is None and history[-1].late is None


def _report_is_later_than_code(work: Record, days_late: Callable[[str | None], int | None]) -> bool:
    """A report that is only sent again, unchanged, does not count."""
    if (report := later_report(work)) is None:
        return False
    known = {digest for each in work.history[:-1] for digest in each.files.values()}
    if not report.left_out and known.issuperset(report.files.values()):
        return False
    if (days := days_late(report.submitted_at)) is not None:
        return days > (days_late(work.student.submitted_at) or 0)
    return bool(report.late and not work.student.late)


def shared_concerns(graded: Mapping[str, Sequence[Concern]]) -> tuple[SharedConcern, ...]:
    """`graded` has the concerns of every graded submission, by id."""
    holders: dict[tuple[str, str], list[tuple[Concern, str]]] = defaultdict(list)
    for student_id in sorted(graded):
        for concern in (each for each in graded[student_id] if not each.holds):
            holders[concern.task, concern.cause].append((concern, student_id))
    return tuple(
        SharedConcern(*alike[0], len(alike), len(graded))
        for alike in holders.values()
        if len(alike) >= _FEWEST_SHARING and 2 * len(alike) > len(graded)
    )


def _concern_flags(
    concerns: Sequence[Concern], shared: Collection[SharedConcern]
) -> Iterator[Flag]:
    said = {(each.example.task, each.example.cause) for each in shared}
    own = [each for each in concerns if (each.task, each.cause) not in said]
    for cause in dict.fromkeys(each.cause for each in own):
        alike = [each for each in own if each.cause == cause]
        # The detail can count cases, which a new seed changes.
        yield Flag(
            "code", _sentence(alike), alike[0].next_step, _sentence(alike, detail=False), facts=()
        )


def class_flags(shared: Sequence[SharedConcern]) -> list[Flag]:
    groups: dict[tuple[str, int], list[SharedConcern]] = defaultdict(list)
    for each in shared:
        groups[each.example.cause, each.students].append(each)
    return [_class_flag(group) for group in groups.values()]


def _class_flag(group: Sequence[SharedConcern]) -> Flag:
    first, alike = group[0], [each.example for each in group]
    return Flag(
        "code",
        f"{first.students} of {first.graded} graded submissions share one failure, which is "
        f"probably the assignment's. {_sentence(alike)}",
        f"Start with `{first.example_id}` in `grader show`; then check that the handout, the "
        "starter and assignment.toml agree, and grade again.",
        _sentence(alike, detail=False),
        facts=(),
    )


def _sentence(alike: Sequence[Concern], *, detail: bool = True) -> str:
    """Describe concerns that share a cause. The first one's detail serves as an example."""
    first = alike[0]
    if not first.task:
        return f"{first.cause[0].upper()}{first.cause[1:]}."
    tasks = listing([f"`{each.task}`" for each in alike])
    if detail and first.detail:
        return f"{tasks}: {first.cause} ({first.detail})."
    return f"{tasks}: {first.cause}."
