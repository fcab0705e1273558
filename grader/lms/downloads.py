"""What a class's download is read into, and the plain layout, which is no LMS's.

Each LMS has a function `uploads(top, clues)`. It takes the entries at the download's top level,
and returns those that it recognises, if any, as an `Upload` for each student.
"""

from __future__ import annotations

import contextlib
import os
import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timezone

from grader.core.results import Student
from grader.core.times import parse_recorded
from grader.submission.items import Item, Unreadable
from grader.submission.modules import stem_of
from grader.submission.reading import is_clutter, is_code, may_hold_code, quoted, quoted_list

_CLASSROOM_FOLDER = "-submissions"


@dataclass(frozen=True)
class Clues:
    """What helps to tell whose an entry is, apart from the entry's own name.

    folder      the name of the folder or zip that holds the entries
    expected    the names of the files that the assignment asks for
    roster_ids  every identifier on the roster
    """

    folder: str = ""
    expected: Collection[str] = ()
    roster_ids: Collection[str] = ()


@dataclass
class Upload:
    """One student's or group's part of a download.

    items    their work, under the names that they gave it
    folders  folders whose contents are their work too
    entries  the names at the download's top level that this accounts for
    beside   other files of theirs, such as a report, which are shown to staff and never graded
    refusal  why it cannot be graded, where the names alone show that
    other_attempts  their attempts in this download that are not graded, but shown to staff
    """

    student: Student
    items: list[Item] = field(default_factory=list)
    folders: list[Item] = field(default_factory=list)
    entries: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    refusal: str = ""
    beside: list[Item] = field(default_factory=list)
    other_attempts: list[Upload] = field(default_factory=list)


def inside(folder: Item) -> list[Item]:
    """A folder's entries, without clutter. An unreadable one is empty here, and is reported when
    it is loaded."""
    try:
        return [item for item in folder.children() if not is_clutter(item)]
    except Unreadable:
        return []


def local_time(text: str) -> datetime | None:
    """A date and time that name no zone, or None if they cannot be read beyond doubt."""
    try:
        return parse_recorded(text, timezone.utc).replace(tzinfo=None)
    except (ValueError, OverflowError):
        return None


def latest_attempt(
    attempts: Mapping[datetime, Sequence[Item]], expected: Collection[str]
) -> tuple[datetime, list[str]]:
    """The attempt to grade, and warnings. A report or a comment sent later replaces no code."""

    def names(time: datetime) -> set[str]:
        levels = [inside(each) if each.kind == "folder" else [each] for each in attempts[time]]
        return {item.name for level in levels for item in level if may_hold_code(item)}

    times = sorted(attempts, reverse=True)
    if len(times) == 1:
        return times[0], []
    graded = next((time for time in times if names(time)), times[0])
    warnings = []
    if graded != times[0]:
        warnings.append(
            f"The last attempt, of {times[0]:%Y-%m-%d %H:%M}, holds no code, "
            f"so the one of {graded:%Y-%m-%d %H:%M} was graded."
        )
    earlier = {name for time in times if time < graded for name in names(time)}
    dropped = sorted(earlier - names(graded))
    # If no earlier file had an expected name, the student has only corrected the names.
    if dropped and not earlier.isdisjoint(expected):
        warnings.append(f"Only an earlier attempt has {quoted_list(dropped)}; it was not used.")
    return graded, warnings


def plain_uploads(
    top: Sequence[Item], clues: Clues, paperwork: Sequence[Item] = ()
) -> list[Upload]:
    """A folder, zip or file for each student, named after them. A cloned repository is such a
    folder. `paperwork` makes no student, but `ada.md` is kept with the work in `ada.py`."""
    by_id: dict[str, list[Item]] = {}
    for item in top:
        by_id.setdefault(_id_of(item), []).append(item)
    for item in paperwork:
        if item.kind == "file" and _id_of(item) in by_id:
            by_id[_id_of(item)].append(item)
    found = []
    for student_id, items in by_id.items():
        # A report beside the code is no second submission.
        work = list(filter(may_hold_code, items)) or items[:1]
        for item in work:
            beside = [each for each in items if each not in work]
            upload = Upload(Student(student_id), entries=[item.name], beside=beside)
            (upload.folders if item.kind == "folder" else upload.items).append(item)
            if item.name in clues.expected:
                upload.warnings.append(
                    f"{quoted(item.name)} lies at the top of the download, and was taken for a "
                    "student of that name. Each student needs a folder or a file of their own."
                )
            found.append(upload)
    _mark_clones([each for each in found if each.folders], clues)
    return found


def _id_of(item: Item) -> str:
    if item.kind == "folder":
        return item.name
    if is_code(item.name):
        return stem_of(item.name) or item.name
    stem, suffix = os.path.splitext(item.name)
    return stem.removesuffix(".tar") if re.fullmatch(r"\.\w{1,5}", suffix) else item.name


def _mark_clones(folders: Sequence[Upload], clues: Clues) -> None:
    """If the folders are repositories named `PREFIX-login`, give each student that login.

    Only names are looked at. Git is never run, as a repository can make it run anything.
    """
    names = [each.student.id for each in folders]
    prefix = clues.folder.removesuffix(_CLASSROOM_FOLDER) + "-"
    by_classroom = clues.folder.endswith(_CLASSROOM_FOLDER) and _are_most_true(
        [name.startswith(prefix) for name in names]
    )
    if not by_classroom:
        if not _are_most_true([_is_clone(each.folders[0]) for each in folders]):
            return
        prefix = _prefix_by_roster(names, clues)
    for upload, name in zip(folders, names, strict=True):
        login = name.removeprefix(prefix) if prefix and name.startswith(prefix) else ""
        upload.student = Student(name, login=login, lms="git")


def _are_most_true(answers: Sequence[bool]) -> bool:
    return 2 * sum(answers) > len(answers)


def _is_clone(folder: Item) -> bool:
    with contextlib.suppress(Unreadable):
        return any(item.name == ".git" for item in folder.children())
    return False


def _prefix_by_roster(names: Sequence[str], clues: Clues) -> str:
    """The prefix that the names share. Logins hold hyphens too, so only a roster can tell."""
    starts = Counter(
        name[:cut]
        for name in names
        for cut in (0, *(mark.end() for mark in re.finditer("[-_]", name)))
        if name[cut:].casefold() in clues.roster_ids
    )
    return starts.most_common(1)[0][0] if starts else ""
