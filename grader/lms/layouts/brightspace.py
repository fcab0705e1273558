"""Brightspace: `5120-8841 - Ada Núñez - Mar 2, 2026 905 PM - search.py`, or a folder for each
attempt. The first number is the user's, and appears in no gradebook."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from grader.core.results import Student
from grader.lms.layouts.upload import Clues, Upload, latest_attempt, local_time
from grader.submission.items import Item
from grader.submission.reading import quoted_list

# Names may hold " - " too, so the date is the anchor. Unpacking can turn its colon into anything.
_ENTRY = re.compile(
    r"(?P<user>\d+)-\d+ - (?P<name>.+?) - (?P<when>(?P<day>(?:(?! - ).){0,30}?\d{4}"
    r"(?:(?! - ).){0,12}?),?\s(?P<hour>\d\d?)[^\d\s]?(?P<minute>\d\d)"
    r"(?P<half>\s?[AaPp]\.?\s?[Mm]\.?)?)(?: - (?P<file>.+))?",
    re.DOTALL,
)


def uploads(top: Sequence[Item], clues: Clues) -> list[Upload]:
    people: dict[tuple[str, str], list[tuple[Item, re.Match[str]]]] = {}
    for item in top:
        if entry := _ENTRY.fullmatch(item.name[:500]):
            people.setdefault((entry["user"], entry["name"]), []).append((item, entry))
    return [_upload(user, name, files, clues) for (user, name), files in people.items()]


def beside(entry_name: str, file: str) -> str:
    """The path that `file` would have in the download, had it been handed in with that entry."""
    entry = _ENTRY.fullmatch(entry_name[:500])
    if entry and entry["file"]:
        return entry_name[: entry.start("file")] + file
    return f"{entry_name}/{file}"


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
    return Upload(student, entries=entries, refusal=_undated(attempts), other_attempts=every)


def _undated(attempts: Mapping[str, Sequence[Item]]) -> str:
    return (
        f"the attempts of {quoted_list(attempts)} cannot be put in order, as only English dates "
        "are understood; delete all but the latest"
    )
