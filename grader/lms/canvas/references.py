"""The reference that ends each comment, by which a later push knows what has been sent."""

from __future__ import annotations

import hashlib
import json
from typing import Any

from grader.core.results import Entry, Marking, for_student, json_default
from grader.core.tasks import About

# Empty, these must leave an earlier release's reference as it was. Else a push would take its
# result for a new one, and overwrite a score that staff have since changed in Canvas.
_ADDED = {
    *("metrics", "other_diagnoses", "other_faults", "output_is_end", "loop", "limit_advice"),
    "upload",
}


def reference_to(about: About, entry: Entry, attempt: int | None, score: float) -> str:
    """The same until there is something new to tell the student."""
    result = for_student(entry.result, about.reveal)
    told: list[object] = [attempt, score, entry.adjustment, result.tasks, result.notes]
    if entry.marking != Marking():
        told.append(entry.marking)
    return hashlib.sha256(json.dumps(told, default=_fields).encode()).hexdigest()[:10]


def _fields(value: Any) -> dict[str, Any]:
    return {name: each for name, each in json_default(value).items() if each or name not in _ADDED}
