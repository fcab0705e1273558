"""D2L Brightspace: its download of work, its export of grades, and its zip of feedback.

A file is named like `5120-8841 - Ada Núñez - Mar 2, 2026 905 PM - search.py`, or each attempt has
a folder. The first number is the user's, and appears in no gradebook.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from grader.core.results import Student
from grader.core.tables import Row, has_heading, read_table
from grader.lms.downloads import Clues, Upload, latest_attempt, local_time
from grader.lms.exporting import Summary
from grader.lms.feedback import File, Graded, read_page, write_zip
from grader.lms.gradebooks import Gradebook, GradeColumn, positions
from grader.submission.items import Item
from grader.submission.reading import quoted_list

# Names may hold " - " too, so the date is the anchor. Unpacking can turn its colon into anything.
_ENTRY = re.compile(
    r"(?P<user>\d+)-\d+ - (?P<name>.+?) - (?P<when>(?P<day>(?:(?! - ).){0,30}?\d{4}"
    r"(?:(?! - ).){0,12}?),?\s(?P<hour>\d\d?)[^\d\s]?(?P<minute>\d\d)"
    r"(?P<half>\s?[AaPp]\.?\s?[Mm]\.?)?)(?: - (?P<file>.+))?",
    re.DOTALL,
)

_END = "End-of-Line Indicator"
# As in `Search Points Grade <Numeric MaxPoints:25 Weight:10>`.
_HEADING = re.compile(r"(.*?)\s+Points Grade\s*(<.*>)?", re.IGNORECASE | re.DOTALL)
_POINTS = re.compile(r"MaxPoints:\s*(\d+([.,]\d+)*)", re.IGNORECASE)

_HOW_TO_UPLOAD_FEEDBACK = (
    "In Brightspace, open the assignment's submissions and choose “Add Feedback Files”. Then "
    "publish the feedback."
)


def uploads(top: Sequence[Item], clues: Clues) -> list[Upload]:
    people: dict[tuple[str, str], list[tuple[Item, re.Match[str]]]] = {}
    for item in top:
        if entry := _ENTRY.fullmatch(item.name[:500]):
            people.setdefault((entry["user"], entry["name"]), []).append((item, entry))
    return [_upload(user, name, files, clues) for (user, name), files in people.items()]


def _upload(
    user: str, name: str, files: Sequence[tuple[Item, re.Match[str]]], clues: Clues
) -> Upload:
    attempts: dict[str, list[Item]] = {}
    for item, entry in files:
        when = f"{entry['day']} {entry['hour']}:{entry['minute']}{entry['half'] or ''}"
        attempts.setdefault(when, []).append(item.named(entry["file"]) if entry["file"] else item)
    entries = [item.name for item, _ in files]

    def attempt(when: str) -> Upload:
        time = local_time(when)
        student = Student(
            user, name, lms="brightspace", submitted_at=time.isoformat() if time else None
        )
        upload = Upload(student, entries=entries)
        for item in attempts[when]:
            (upload.folders if item.name in entries else upload.items).append(item)
        return upload

    times = {time: when for when in attempts if (time := local_time(when))}
    if len(times) == len(attempts):
        dated = {time: attempts[when] for time, when in times.items()}
        time, warnings = latest_attempt(dated, clues.expected)
        others = [attempt(times[other]) for other in sorted(times) if other != time]
        return replace(attempt(times[time]), warnings=warnings, other_attempts=others)
    every = [attempt(when) for when in attempts]
    if len(every) == 1:
        return every[0]
    student = Student(user, name, lms="brightspace")
    refusal = (
        f"the attempts of {quoted_list(attempts)} cannot be put in order, as only English dates "
        "are understood; delete all but the latest"
    )
    return Upload(student, entries=entries, refusal=refusal, other_attempts=every)


def read_gradebook(path: Path) -> Gradebook:
    wanted = "a column `OrgDefinedId` or `Username`, as Brightspace's Grades > Export has"
    table = read_table(path, has_heading("OrgDefinedId", "Username"), wanted)
    if (end := table.column(_END)) is None:
        end = len(table.header)
        table = replace(table, header=(*table.header, _END))
    names = list(positions(table, first=["First Name"], last=["Last Name"]).values())
    ids = positions(table, sis=["OrgDefinedId"], login=["Username"], email=["Email"])
    columns = []
    for position, heading in enumerate(table.header):
        if named := _HEADING.fullmatch(heading.strip()):
            points = _POINTS.search(named[2] or "")
            columns.append(GradeColumn(position, named[1], points[1] if points else ""))
    return Gradebook(
        table,
        [
            Row(row.line, (*row.cells[:end], "#", *row.cells[end + 1 :]))
            for row in table.rows
            if any(row.text(ids.get(kind)).lstrip("#") for kind in ("sis", "login"))
        ],
        names,
        ids,
        [*names, *ids.values(), end],
        columns,
        "In Brightspace, upload it under Grades > Enter Grades > Import. "
        "Students see imported grades at once.",
        identifier=lambda kind, cell: cell.removeprefix("#"),
        over_maximum="Brightspace caps them unless the item can exceed it",
    )


def write_feedback(graded: Graded, out: Path) -> Summary:
    """Brightspace takes a zip that is laid out as its download was."""
    return write_zip(graded, _feedback_files(graded), out, _HOW_TO_UPLOAD_FEEDBACK)


def _feedback_files(graded: Graded) -> Iterator[File]:
    for entry in graded.scored():
        if names := graded.names_in_download(entry, "brightspace"):
            yield _beside(names[-1], "feedback.html"), read_page(graded.results, entry)


def _beside(entry_name: str, file: str) -> str:
    """The path that `file` would have in the download, had it been handed in with that entry."""
    entry = _ENTRY.fullmatch(entry_name[:500])
    if entry and entry["file"]:
        return entry_name[: entry.start("file")] + file
    return f"{entry_name}/{file}"
