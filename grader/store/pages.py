"""Keeping each student's page current, without rendering one that already is."""

from __future__ import annotations

import json
import os
from pathlib import Path

from grader.feedback.page import render_page
from grader.files import write_atomically
from grader.results import Entry
from grader.store.records import Terms, digest_of


def result_line(entry: Entry) -> str:
    """The entry as results.json gives it."""
    fields = vars(entry.student) | vars(entry.result)
    del fields["staff"]
    fields |= {
        "score": entry.score,
        "raw_score": entry.result.score,
        "adjustment": entry.adjustment,
        "feedback": entry.feedback,
        "attention": entry.attention,
    }
    # `vars` is twice as quick as `json_default`, and a rerun spends much of its time here.
    return json.dumps(fields, default=vars, check_circular=False)


def refresh_page(folder: Path, terms: Terms, entry: Entry, line: str) -> None:
    """A page ends with a digest of what it was made from, so the two cannot disagree, and one
    that was cut short is seen to be stale. `line` is the entry's `result_line`."""
    # What is for staff alone comes last in the line, and is not on the page.
    shown = line.rpartition(', "attention": ')[0]
    digest = digest_of(f"{terms.about}{terms.basis.grader}{shown}".encode(errors="replace"))
    stamp = f"\n<!-- {digest[:24]} -->\n"
    path = folder / entry.feedback
    if not _ends_with(path, stamp.encode()):
        page = render_page(
            terms.about, entry.student, entry.result, entry.adjustment, score=entry.score
        )
        write_atomically(path, page + stamp)


def _ends_with(path: Path, ending: bytes) -> bool:
    try:
        with open(path, "rb", buffering=0) as file:
            file.seek(-len(ending), os.SEEK_END)
            return file.read() == ending
    except OSError:
        return False
