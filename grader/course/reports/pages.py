"""Keeping each student's page current, without rendering one that already is."""

from __future__ import annotations

import json
import os
from pathlib import Path

from grader.core.files import digest_of, write_atomically
from grader.core.results import Entry, json_default
from grader.course.store.records import RunSettings
from grader.pages.page import entry_page


def result_line(entry: Entry) -> str:
    """The entry as results.json gives it."""
    fields = vars(entry.student) | vars(entry.result) | vars(entry.marking)
    del fields["staff"], fields["concerns"]
    fields |= {
        "score": entry.score,
        "max_score": entry.max_score,
        "raw_score": entry.result.score,
        "adjustment": entry.adjustment,
        "feedback": entry.feedback,
        "attention": entry.attention,
    }
    return json.dumps(fields, default=json_default, check_circular=False)


def refresh_page(folder: Path, settings: RunSettings, entry: Entry, line: str) -> None:
    """A page ends with a digest of what it was made from, so the two cannot disagree, and one
    that was cut short is seen to be stale. `line` is the entry's `result_line`."""
    # What is for staff alone comes last in the line, and is not on the page.
    shown = line.rpartition(', "attention": ')[0]
    digest = digest_of(f"{settings.about}{settings.basis.grader}{shown}".encode(errors="replace"))
    stamp = f"\n<!-- {digest[:24]} -->\n"
    path = folder / entry.feedback
    if not _ends_with(path, stamp.encode()):
        write_atomically(path, entry_page(settings.about, entry) + stamp, private=True)


def _ends_with(path: Path, ending: bytes) -> bool:
    try:
        with open(path, "rb", buffering=0) as file:
            file.seek(-len(ending), os.SEEK_END)
            return file.read() == ending
    except OSError:
        return False
