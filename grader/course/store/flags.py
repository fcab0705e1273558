"""What a human should look at in one record."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from grader.core.faults import fault_log
from grader.core.files import digest_of
from grader.core.results import Flag
from grader.core.text import listing, number
from grader.course.decisions.applying import Decision
from grader.course.store.concerns import own_flags
from grader.course.store.history import current_documents, later_report
from grader.course.store.records import Basis, Record, RunSettings
from grader.submission.reading import may_be_written_work, quoted

_BASIS_PARTS = {
    "assignment": "another version of the assignment",
    "seed": "another seed",
    "grader": "another version of the grader",
}
_SETBACKS = {
    "error": "The grader failed on the latest attempt ({}), so the earlier grade stands.",
    "missing": "The latest upload cannot be graded ({}), so the earlier grade stands.",
    "older": "A download with an older upload was graded last; the newer one stands. "
    "To use the older one, name it under `file` in the adjustments.",
}


def fingerprint(flag: Flag, upload: str = "") -> str:
    """A settled flag stays settled for as long as this stays the same."""
    return digest_of((flag.cause if flag.facts is None else (flag.group, flag.facts), upload))[:16]


def record_flags(
    record: Record, settings: RunSettings, decision: Decision, *, zero: bool
) -> Iterator[Flag]:
    """`zero` is whether staff have said that work with no result earns nothing."""
    result = record.result
    yield from (Flag("upload", warning) for warning in record.warnings)
    if remark := settings.remarks.get(record.student.id):
        yield Flag("upload", remark)
    if setback := record.setback:
        cause = _SETBACKS.get(setback.cause, "{}").format(setback.reason)
        if setback.cause == "missing" and later_report(record):
            cause = "The latest upload has documents and no code, so the earlier code stands."
        yield Flag("upload", cause)
    for document in current_documents(record) if settings.about.manual else ():
        if document.left_out and may_be_written_work(document.path):
            cause = f"{quoted(document.path)} {document.left_out}, so markers cannot see it."
            yield Flag("upload", cause, "Open it in the download.", "A document was not kept.")
    if decision.score is None:
        if record.copied:
            cause = (
                f"Nearly a verbatim copy of {record.copied}, which is published with the grader."
            )
            yield Flag("points", cause, "" if decision.adjust else "Nothing was deducted for it.")
        if not (zero and result.status == "missing"):
            yield from _why_no_result(record, decision)
        yield from holding_flags(record)
        yield from own_flags([c for c in result.concerns if not c.holds], settings.shared)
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
    for flag in own_flags([each for each in record.result.concerns if each.holds], ()):
        yield replace(flag, settles={f"settled/{fingerprint(flag, record.upload)}": flag.cause})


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
            "error", f"The grader failed: {result.reason}.", f"Mend that, and grade again.{log}"
        )


def _stale_parts(graded_with: Basis, current: Basis) -> list[str]:
    return [
        words
        for part, words in _BASIS_PARTS.items()
        if getattr(graded_with, part) != getattr(current, part)
    ]
