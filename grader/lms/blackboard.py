"""Blackboard Learn: its download of work, and its Grade Center's export.

A file is named like `Search_anunez_attempt_2026-03-02-21-05-11_search.py`. Each attempt also has a
text file, the sidecar, that says whose it is. Its labels are translated, so only its shape is used.
"""

from __future__ import annotations

import contextlib
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path

from grader.core.decoding import decode
from grader.core.results import Student
from grader.core.tables import has_heading, read_table
from grader.lms.downloads import Clues, Upload, latest_attempt, local_time
from grader.lms.gradebooks import Gradebook, GradeColumn, positions
from grader.submission.items import Item, Unreadable
from grader.submission.reading import MB, quoted

_ENTRY = re.compile(
    r"(?P<owner>.+?)_[^\W\d_]+_(?P<time>\d{4}(?:-\d\d){5})(?:(?P<sidecar>\.txt)|_(?P<file>.+))",
    re.DOTALL,
)
_NAME_AND_LOGIN = re.compile(r"(.*?) ?\(([^()]+)\)")
_FILE_PAIR = re.compile(r"^\t[^:\n]*: (.+)\n\t[^:\n]*: (.+)$", re.MULTILINE)
# Hours from UTC. CST, IST and BST each name several zones, and are left to the assignment's.
_ZONES = {"UTC": 0, "GMT": 0, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "AEST": 10, "AEDT": 11}
_ZONES |= {"EST": -5, "EDT": -4, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7}

_USERNAME = (
    *("Username", "Benutzername", "Gebruikersnaam", "Nom d'utilisateur", "Nombre de usuario"),
    "Nome do usuário",
)
# As in `Search [Total Pts: 25 Score] |48213`. The words in brackets are translated.
_HEADING = re.compile(r"(?P<title>.*?)\s*(\[(?P<about>[^\[]*)\])?\s*\|(?P<id>\d+)", re.DOTALL)
_POINTS = re.compile(r"\d+([.,]\d+)*")
_NOT_POINTS = re.compile(r"\b(percentage|letter|text|complete/incomplete)\b", re.IGNORECASE)


@dataclass
class _Attempt:
    """`files` and `originals`, the names that the student gave, are by name in the download."""

    entries: list[str] = field(default_factory=list)
    files: dict[str, Item] = field(default_factory=dict)
    originals: dict[str, str] = field(default_factory=dict)
    name: str = ""
    login: str = ""
    title: str = ""
    submitted_at: str = ""


def uploads(top: Sequence[Item], clues: Clues) -> list[Upload]:
    owners: dict[str, dict[datetime, _Attempt]] = {}
    strays: dict[str, Item] = {}
    for item in top:
        entry = _ENTRY.fullmatch(item.name)
        if not entry or not (time := _time(entry["time"])):
            strays[item.name] = item
            continue
        attempt = owners.setdefault(entry["owner"], {}).setdefault(time, _Attempt())
        attempt.entries.append(item.name)
        if entry["sidecar"]:
            _read_sidecar(item, entry["owner"], attempt)
        else:
            attempt.files[item.name] = item
            attempt.originals.setdefault(item.name, entry["file"])
    attempts = [attempt for each in owners.values() for attempt in each.values()]
    # Without a sidecar or the English word `attempt`, these are only names with a time in them.
    if not any(each.name or "_attempt_" in each.entries[0] for each in attempts):
        return []
    titles = {attempt.title for attempt in attempts if attempt.title}
    titles = titles or {_shared_title(list(owners))}
    return [_upload(owner, each, titles, strays, clues) for owner, each in owners.items()]


def _time(stamp: str) -> datetime | None:
    try:
        return datetime.strptime(stamp, "%Y-%m-%d-%H-%M-%S")
    except ValueError:
        return None


def _read_sidecar(item: Item, owner: str, attempt: _Attempt) -> None:
    text = ""
    if item.size <= MB:
        with contextlib.suppress(Unreadable):
            text = decode(item.read())
    values = [line[:500].partition(":")[2].strip() for line in text.split("\n", 3)[:3]]
    attempt.name, _, date = [*values, "", ""][:3]
    if person := _NAME_AND_LOGIN.fullmatch(attempt.name):
        attempt.name, attempt.login = person.groups()
        if owner.endswith(f"_{attempt.login}"):
            attempt.title = owner.removesuffix(attempt.login)
    # A student's comment can imitate the list of files, which follows the last unindented line.
    last_heading = max((line.start() for line in re.finditer(r"\n\S", text)), default=0)
    for original, stored in _FILE_PAIR.findall(text[last_heading:]):
        attempt.originals[stored.strip()] = original.strip()
    clock, _, zone = date.rpartition(" ")
    if zone.isupper() and zone not in ("AM", "PM") and (time := local_time(clock)):
        offset = f"{_ZONES[zone]:+03}:00" if zone in _ZONES else ""
        attempt.submitted_at = time.isoformat() + offset


def _shared_title(owners: Sequence[str]) -> str:
    """The assignment's title, guessed where no sidecar says where the username begins."""
    starts = [owners[0][: mark.end()] for mark in re.finditer("_", owners[0])]
    shared = [start for start in starts if all(owner.startswith(start) for owner in owners)]
    if not shared:
        return ""
    return shared[-1] if len(owners) > 1 else shared[0]


def _login(owner: str, titles: Collection[str], roster_ids: Collection[str]) -> str:
    endings = [owner[mark.end() :] for mark in re.finditer("_", owner)]
    after_title = [each for each in endings if owner.removesuffix(each) in titles]
    listed = [each for each in endings if each in roster_ids]
    return next(filter(None, [*after_title, *listed]), owner)


def _upload(
    owner: str,
    attempts: Mapping[datetime, _Attempt],
    titles: Collection[str],
    strays: dict[str, Item],
    clues: Clues,
) -> Upload:
    work = {}
    for time, attempt in attempts.items():
        # Blackboard mangles some names past recognition.
        for stored in attempt.originals.keys() & strays.keys():
            attempt.files[stored] = strays.pop(stored)
            attempt.entries.append(stored)
        work[time] = [item.named(attempt.originals[name]) for name, item in attempt.files.items()]
    time, warnings = latest_attempt(work, clues.expected)
    graded = attempts[time]
    known = next((each for each in (graded, *attempts.values()) if each.name), graded)
    login = known.login or _login(owner, titles, clues.roster_ids)
    if not known.login:
        warnings.append(f"No text file gives the username, so it was read from {quoted(owner)}.")
    submitted_at = graded.submitted_at or time.isoformat()
    student = Student(login, known.name, login=login, lms="blackboard", submitted_at=submitted_at)
    entries = [name for attempt in attempts.values() for name in attempt.entries]
    upload = Upload(student, work[time], [], entries, warnings)
    for other in sorted(attempts.keys() - {time}):
        handed_in = replace(student, submitted_at=attempts[other].submitted_at or other.isoformat())
        upload.other_attempts.append(Upload(handed_in, work[other]))
    if lost := sorted(graded.originals.keys() - graded.files.keys()):
        warnings.append(f"Blackboard lists {quoted(lost[0])}, which is not in the download.")
    return upload


def read_gradebook(path: Path) -> Gradebook:
    wanted = "a column `Username`, as the Grade Center's Work Offline > Download has"
    table = read_table(path, has_heading(*_USERNAME), wanted)
    names = list(positions(table, first=["First Name"], last=["Last Name"]).values())
    ids = positions(table, login=_USERNAME, sis=["Student ID"], email=["Email"])
    columns = []
    for position, heading in enumerate(table.header):
        if not (named := _HEADING.fullmatch(heading.strip())):
            continue
        about = named["about"] or ""
        if "up to" in about.casefold():  # A total, which Blackboard calculates.
            continue
        unusable = ""
        if shown_as := _NOT_POINTS.search(about):
            unusable = (
                f"is shown as {shown_as[0]}; set its primary display to Score and download again"
            )
        points = _POINTS.search(about)
        maximum = points[0] if points else ""
        columns.append(GradeColumn(position, named["title"], maximum, named["id"], unusable))
    return Gradebook(
        table,
        [row for row in table.rows if row.text(ids["login"])],
        names,
        ids,
        [*names, *(ids[kind] for kind in ids if kind != "email")],
        columns,
        "In Blackboard, upload it under Grade Center > Work Offline > Upload.",
    )
