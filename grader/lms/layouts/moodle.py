"""Moodle: `Ada Núñez_731_assignsubmission_file/search.py`, or with `_` in place of the slash.

The number is a participant's in this one assignment, or a group's.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from grader.core.results import Student
from grader.lms.layouts.upload import Clues, Upload
from grader.submission.items import Item

_ENTRY = re.compile(
    r"(?P<name>.*?)(?:_(?P<number>\d+)|_)?_assignsubmission_(?P<plugin>[a-z0-9]+)_?(?P<file>.*)",
    re.ASCII | re.DOTALL,
)


def uploads(top: Sequence[Item], clues: Clues) -> list[Upload]:
    found: dict[tuple[str, str], Upload] = {}
    for item in top:
        if not (entry := _ENTRY.fullmatch(item.name)):
            continue
        # The default group has no number.
        name, number = entry["name"], entry["number"] or entry["name"] or "Default group"
        upload = found.setdefault((number, name), Upload(Student(number, name, lms="moodle")))
        upload.entries.append(item.name)
        if item.kind == "folder" and not entry["file"] and entry["plugin"] == "file":
            upload.folders.append(item)
        else:
            upload.items.append(item.named(entry["file"] or entry["plugin"]))
    names = {upload.student.name for upload in found.values()}
    # Blind marking gives everyone one word, in the course's language, for a name.
    if names == {"Participant"} or (len(names) == 1 and len(found) > 2):
        for upload in found.values():
            upload.student = replace(upload.student, name="")
    return list(found.values())
