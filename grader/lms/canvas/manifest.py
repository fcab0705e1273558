"""What a pulled folder says beyond its file names: full names, ids, times and groups.

`uploads` reads it as one of intake's layouts.
"""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import dataclass

from grader.core.errors import InputError
from grader.core.results import Student, json_default
from grader.lms.layouts import canvas
from grader.lms.layouts.upload import Clues, Upload
from grader.submission.items import Item, Unreadable

MANIFEST_FILE = "canvas-submissions.json"


@dataclass(frozen=True)
class Pulled:
    student: Student
    files: tuple[str, ...]


def manifest(pulled: Sequence[Pulled] | None) -> bytes:
    """None is for a pull that has begun and not ended."""
    return json.dumps(pulled, default=json_default, indent=1).encode() + b"\n"


def uploads(top: Sequence[Item], clues: Clues) -> list[Upload]:
    by_name = {item.name: item for item in top}
    if MANIFEST_FILE not in by_name:
        return []
    from pydantic import TypeAdapter

    try:
        pulled = TypeAdapter(list[Pulled]).validate_json(by_name[MANIFEST_FILE].read())
    except (ValueError, Unreadable):
        raise InputError(
            f"{MANIFEST_FILE} is damaged, or its pull was cut short; run `grader canvas pull` again"
        ) from None
    found = []
    for each in pulled:
        items = [by_name[name] for name in each.files if name in by_name]
        # The bulk download's reader gives the files their own names back.
        named = [item for upload in canvas.uploads(items, clues) for item in upload.items]
        found.append(Upload(each.student, named or items, entries=list(each.files)))
    return found
