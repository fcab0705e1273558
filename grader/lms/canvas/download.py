"""Canvas's bulk download, and the folder that `grader canvas pull` writes in the same layout.

A file is named like `núñezada_LATE_4021_99310_search-1.py`, with a user id and then an attachment
id. A pulled folder also has a manifest, with the full names, ids, times and groups.
"""

from __future__ import annotations

import json
import math
import re
import statistics
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from grader.core.errors import InputError
from grader.core.results import Student, json_default
from grader.lms.downloads import Clues, Upload
from grader.submission.items import Item, Unreadable
from grader.submission.reading import quoted

_REST = r"(?:(?P<attachment>[1-9]\d{0,18})_(?P<file>.+)|(?P<page>(?:text|link)\.html))$"
_NUMBERS = re.compile(rf"(?=(?P<late>_LATE|_late)?_(?P<user>[1-9]\d{{0,18}})_{_REST})", re.ASCII)
_ANONYMOUS = re.compile(rf"(?P<late>LATE_|late_)?(?P<user>anon_[A-Za-z0-9]+)_{_REST}", re.ASCII)
_RENAMED = re.compile(r"-([1-7]|[0-9a-f-]{36})(?=\.[^-]*$)")

MANIFEST_FILE = "canvas-submissions.json"


class _Reading(NamedTuple):
    """One way to split a file's name."""

    name: str
    late: bool
    user: str
    attachment: int
    file: str


def uploads(top: Sequence[Item], clues: Clues) -> list[Upload]:
    # A student's zip that was unpacked where it lay is a folder of the same name.
    zips = {item.name[:-4] for item in top if item.suffix == ".zip"}
    options = [(item, list(_readings(item.name))) for item in top]
    options = [(item, readings) for item, readings in options if readings]
    certain = [readings[0] for _, readings in options if len(readings) == 1]
    people = {(each.name, each.user) for each in certain}
    sizes = [math.log10(each.attachment) for each in certain if each.attachment]
    usual_size = statistics.median(sizes) if sizes else None

    def evidence(reading: _Reading) -> tuple[bool, ...]:
        """Ranks the readings of a name such as `team_7_4021_99310_a.py`, strongest sign first.
        One assignment's attachments are numbered close together."""
        size = math.log10(reading.attachment or 1)
        return (
            (reading.name, reading.user) in people,
            usual_size is not None and abs(size - usual_size) < 0.3,
            reading.user in clues.roster_ids,
            len(reading.user) > 2,
        )

    found: dict[tuple[str, str], list[tuple[Item, _Reading]]] = {}
    doubts: dict[str, str] = {}
    for item, readings in options:
        best, *others = sorted(readings, key=evidence, reverse=True)
        found.setdefault((best.name, best.user), []).append((item, best))
        if others and others[0].user != best.user and evidence(others[0])[:3] == evidence(best)[:3]:
            doubts[best.user] = (
                f"{quoted(item.name)} was taken to be user {best.user}'s, but could be user "
                f"{others[0].user}'s; a roster with an `ID` column settles it."
            )
    if not _is_canvas(found):
        return []
    results = [_upload(files, zips, clues.expected) for files in found.values()]
    for upload in results:
        if upload.student.id in doubts:
            upload.warnings.append(doubts[upload.student.id])
    return results


def attachments(entries: Sequence[str], user: str) -> dict[int, str]:
    """The file names in one user's entries, by attachment id."""
    own = (next((r for r in _readings(name) if r.user == user), None) for name in entries)
    return {reading.attachment: reading.file for reading in own if reading and reading.attachment}


def original_name(file: str) -> str:
    """Canvas calls a second upload of search.py `search-1.py`."""
    return _RENAMED.sub("", file)


def _readings(file_name: str) -> Iterator[_Reading]:
    """A student's name may hold underscores and digits too, so there can be several readings."""
    anonymous = _ANONYMOUS.match(file_name)
    for match in [anonymous] if anonymous else _NUMBERS.finditer(file_name[:300]):
        name = file_name[: match.start()]
        if name == name.lower() and not name.endswith("_late") and not re.search(r"[ .]", name):
            attachment, file = int(match["attachment"] or 0), match["file"] or match["page"]
            yield _Reading(name, bool(match["late"]), match["user"], attachment, file)


def _is_canvas(found: dict[tuple[str, str], list[tuple[Item, _Reading]]]) -> bool:
    """Names such as `ada_2026_12_25.py` and `cs_188_2026_ada.py` fit the pattern, but give
    everyone one user id."""
    files = [reading for each in found.values() for item, reading in each if item.kind != "folder"]
    attachments = {(reading.user, reading.attachment) for reading in files}
    users = {user for _, user in found}
    return 2 * len(users) > len(found) and 2 * len(attachments) > len(files)


def _upload(
    files: Sequence[tuple[Item, _Reading]], zips: Collection[str], expected: Collection[str]
) -> Upload:
    files = sorted(files, key=lambda each: each[1].attachment)
    last = files[-1][1]
    upload = Upload(Student(last.user, last.name, lms="canvas", late=last.late))
    upload.entries = [item.name for item, _ in files]
    names = {reading.file for _, reading in files} | set(expected)
    late_marks = {item.name: reading.late for item, reading in files}
    latest: dict[str, Item] = {}
    for item, reading in files:
        if item.kind == "folder" and item.name in zips:
            continue
        original = original_name(reading.file)
        name = original if original in names else reading.file
        if name in latest:
            upload.warnings.append(
                f"{quoted(name)} was uploaded more than once; "
                f"{quoted(item.name)} is later than {quoted(latest[name].name)}, and replaced it."
            )
            replaced = latest[name]
            student = replace(upload.student, late=late_marks[replaced.name])
            upload.other_attempts.append(
                Upload(student, [replaced.named(name)], entries=[replaced.name])
            )
        latest[name] = item
    upload.items = [item.named(name) for name, item in latest.items()]
    return upload


@dataclass(frozen=True)
class Pulled:
    """One submission in the manifest."""

    student: Student
    files: tuple[str, ...]


def manifest(pulled: Sequence[Pulled] | None) -> bytes:
    """The manifest's content. None marks a pull that has begun and not ended."""
    return json.dumps(pulled, default=json_default, indent=1).encode() + b"\n"


def pulled_uploads(top: Sequence[Item], clues: Clues) -> list[Upload]:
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
        named = [item for upload in uploads(items, clues) for item in upload.items]
        found.append(Upload(each.student, named or items, entries=list(each.files)))
    return found
