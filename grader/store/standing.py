"""From a record to its entry: the grade to report, and what a human should look at."""

from __future__ import annotations

from collections.abc import Iterator

from grader.decisions.applying import Decision, adjusted
from grader.results import Entry
from grader.store.records import Basis, Record, Terms, file_stem
from grader.text import listing, number

_NO_DECISION = Decision()
_BASIS_PARTS = {
    "assignment": "another version of the assignment",
    "seed": "another seed",
    "grader": "another version of the grader",
}


def entry_of(record: Record, terms: Terms) -> Entry:
    student = record.student
    decision = terms.decisions.get(student.id, _NO_DECISION)
    score, adjustment, doubts = adjusted(
        student, record.result, decision, terms.late, replaced=bool(record.replacement)
    )
    attention = (*_attention(record, terms, decision), *doubts)
    page = f"feedback/{file_stem(student.id)}.html"
    return Entry(student, record.result, score, page, adjustment, attention)


def _attention(record: Record, terms: Terms, decision: Decision) -> Iterator[str]:
    yield from record.warnings
    if remark := terms.remarks.get(record.student.id):
        yield remark
    if record.copied:
        yield (
            f"Nearly a verbatim copy of {record.copied}, which is published with the grader. "
            "Nothing was deducted."
        )
    if setback := record.setback:
        yield {
            "error": "The grader failed on the latest attempt ({}), so the earlier grade stands.",
            "missing": "The latest upload cannot be graded ({}), so the earlier grade stands.",
            "older": "A download with an older upload was graded last; the newer one stands. "
            "To use the older one, name it under `file` in the adjustments.",
        }.get(setback.cause, "{}").format(setback.reason)
    if record.result.status != "graded":
        return
    if stale := _stale_parts(record.basis, terms.basis):
        yield f"Graded with {listing(stale)}. Grade its download again to bring it up to date."
    best = max((score for _, score in record.superseded if score is not None), default=0)
    if best > (record.result.score or 0):
        yield f"An earlier upload scored more: {number(best)}."
    if record.superseded and (decision.score is not None or decision.file):
        yield "There was more than one upload; check that the adjustment suits the latest."


def _stale_parts(graded_with: Basis, current: Basis) -> list[str]:
    return [
        words
        for part, words in _BASIS_PARTS.items()
        if getattr(graded_with, part) != getattr(current, part)
    ]
