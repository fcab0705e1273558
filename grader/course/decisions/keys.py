"""The ledger's keys. They are stored, so none may change its meaning.

Of a student:
    adjust, score, extension, submitted, reason, comment   as the adjustments file's columns
    zero                true if work that could not be graded counts as no points for code
    partner             the id of whoever handed in this student's work
    added               the `Student`, for a partner who is in no download and on no roster
    mend                a `Mend`
    regraded            {at, before, after}: when the desk last graded them again, and the scores
    mark/QUESTION       the typed mark
    comment/QUESTION    a comment on that question
    rubric/QUESTION     the ids of the rubric comments given; with no question, for the whole work
    start/QUESTION      where the rubric started when they were given
    line/NUMBER@VERSION {text, source, file, upload}: a comment on a line of one version of a file
    facts/KEY           what the decision under KEY was made on; see `facts.py`
    settled/FINGERPRINT the cause of the flag that was settled

Of the class:
    item/ID             {question, text, points}: a rubric comment
    start/QUESTION      "full" or "zero": what its rubric's points are added to
    pair/ID             {students, verdict}: what staff made of two similar pieces of code
    settled/FINGERPRINT as for a student
"""

from __future__ import annotations

from typing import Any

from grader.course.decisions.ledger import Values


def under(prefix: str, values: Values) -> dict[str, Any]:
    """The values whose keys are `prefix/NAME`, by name."""
    start = f"{prefix}/"
    return {key[len(start) :]: value for key, value in values.items() if key.startswith(start)}


def line_key(line: int, version: str) -> str:
    return f"line/{line}@{version}"


def line_of(key: str) -> tuple[int, str]:
    """The number and the version in a `line_key`."""
    line, _, version = key.removeprefix("line/").partition("@")
    return int(line), version
