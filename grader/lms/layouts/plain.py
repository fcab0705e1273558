"""A folder, zip or file for each student, named after them. Cloned repositories are such folders.

Only names are looked at: git is never run, as a repository's settings can make it run anything.
"""

from __future__ import annotations

import contextlib
import os
import re
from collections import Counter
from collections.abc import Sequence

from grader.core.results import Student
from grader.lms.layouts.upload import Clues, Upload
from grader.submission.items import Item, Unreadable
from grader.submission.modules import stem_of
from grader.submission.reading import is_code, may_hold_code, quoted

_CLASSROOM_FOLDER = "-submissions"


def uploads(top: Sequence[Item], clues: Clues, paperwork: Sequence[Item] = ()) -> list[Upload]:
    """`paperwork` makes no student, but `ada.md` is kept with the work in `ada.py`."""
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
    names = [each.student.id for each in folders]
    slug = clues.folder.removesuffix(_CLASSROOM_FOLDER) + "-"
    by_classroom = clues.folder.endswith(_CLASSROOM_FOLDER) and _most(
        [name.startswith(slug) for name in names]
    )
    if not by_classroom:
        if not _most([_is_clone(each.folders[0]) for each in folders]):
            return
        slug = _slug_by_roster(names, clues)
    for upload, name in zip(folders, names, strict=True):
        login = name.removeprefix(slug) if slug and name.startswith(slug) else ""
        upload.student = Student(name, login=login, lms="git")


def _most(answers: Sequence[bool]) -> bool:
    return 2 * sum(answers) > len(answers)


def _is_clone(folder: Item) -> bool:
    with contextlib.suppress(Unreadable):
        return any(item.name == ".git" for item in folder.children())
    return False


def _slug_by_roster(names: Sequence[str], clues: Clues) -> str:
    """The start that the names share. Logins hold hyphens too, so only a roster can tell."""
    starts = Counter(
        name[:cut]
        for name in names
        for cut in (0, *(mark.end() for mark in re.finditer("[-_]", name)))
        if name[cut:].casefold() in clues.roster_ids
    )
    return starts.most_common(1)[0][0] if starts else ""
