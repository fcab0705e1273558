"""Splitting a class's download into submissions."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from grader.core.errors import InputError
from grader.core.results import Student
from grader.course.intake.documents import Documents, paths_without_unzipping, read_documents
from grader.course.intake.enrolment import Enrolment
from grader.course.intake.recognition import open_download, recognise
from grader.course.intake.roster import read_roster
from grader.lms.layouts.upload import Clues, Upload
from grader.submission.items import Item, Refused, Unreadable, folder_of
from grader.submission.reading import (
    Contents,
    gather,
    is_code,
    quoted,
    quoted_list,
    read_submission,
)

__all__ = ["Submission", "discover", "read_submission"]


@dataclass(frozen=True)
class Submission:
    """`load` reads the files only when they are wanted, and may raise `Refused`.

    warnings  sentences for the instructor
    absent    the student is on the roster and has nothing in this download
    others    given what `load` gave, or None if it failed, reads the rest for staff to see
    entries   the names at the download's top level, by which an LMS takes feedback back
    other_attempts  those in the same download that are not graded, and that staff can see
    """

    student: Student
    load: Callable[[], Mapping[str, bytes]]
    warnings: tuple[str, ...] = ()
    absent: bool = False
    others: Callable[[Mapping[str, bytes] | None], Documents] = lambda loaded: Documents()
    entries: tuple[str, ...] = ()
    other_attempts: tuple[Submission, ...] = ()


def discover(
    path: Path,
    roster: Path | None = None,
    *,
    expected_files: Sequence[str] = (),
    ignore: Sequence[Path] = (),
) -> list[Submission]:
    """Every submission in a class's download, with distinct ids, and then every absence.

    expected_files  the files that the assignment asks for
    ignore          paths that are not students' work, such as the output folder
    """
    top = open_download(path, [*ignore, *filter(None, [roster])])
    enrolled = read_roster(roster) if roster else []
    known = {each for person in enrolled for each in (*person.identifiers, person.group) if each}
    clues = Clues(
        re.sub(r"(?i)\.zip$", "", path.resolve().name),
        {os.path.basename(file) for file in expected_files},
        known | {each.casefold() for each in known},
    )
    by_id: dict[str, list[Upload]] = {}
    for upload in recognise(top, clues, zipped=not path.is_dir()):
        by_id.setdefault(upload.student.id, []).append(upload)
    if not by_id:
        raise InputError(
            f"{path} holds no submissions; it needs a folder, zip, .py or .ipynb for each student"
        )
    absentees = Enrolment(enrolled).complete([each[0] for each in by_id.values()]) if roster else []
    return [
        *(_submission(by_id[student_id]) for student_id in sorted(by_id)),
        *(Submission(student, _nothing, absent=True) for student in absentees),
    ]


def _nothing() -> Mapping[str, bytes]:
    raise Refused("nothing was handed in")


def _submission(uploads: Sequence[Upload]) -> Submission:
    first, others = uploads[0], partial(_others, uploads)
    attempts = tuple(_submission([attempt]) for each in uploads for attempt in each.other_attempts)
    submission = partial(
        Submission, others=others, entries=tuple(first.entries), other_attempts=attempts
    )
    if len(uploads) == 1:
        return submission(first.student, partial(_load, first), tuple(first.warnings))
    names = quoted_list(name for upload in uploads for name in upload.entries[:1])
    warning = f"{names} share the id {quoted(first.student.id)}; each student needs one entry."
    # When it was handed in depends on which one counts.
    student = replace(first.student, submitted_at=None, late=None)
    load = partial(_load_if_alike, uploads, names)
    return submission(student, load, (*first.warnings, warning))


def _load(upload: Upload) -> Contents:
    if upload.refusal:
        raise Refused(upload.refusal)
    contents = gather(_items(upload))
    if not contents:
        raise Refused(f"no Python was handed in: {contents.instead_of_code()}")
    return contents


def _others(uploads: Sequence[Upload], loaded: Mapping[str, bytes] | None) -> Documents:
    files = read_documents(uploads[0].beside, [item.name for item in uploads[0].beside])
    for position, upload in enumerate(uploads, 1):
        if position == 1 and isinstance(loaded, Contents):
            files.take(_passed_over(upload, loaded))
        elif len(uploads) == 1:
            files.take(_every_file(upload))
        elif loaded is None:
            # Entries that share an id are kept side by side, for staff to choose between.
            files.take(_every_file(upload), f"entry {position}/")
        else:
            same_code = _every_file(upload)
            for path in list(filter(is_code, same_code)):
                del same_code[path]
            files.take(same_code, f"entry {position}/")
    return files


def _passed_over(upload: Upload, contents: Contents) -> Documents:
    paths = [*contents.unused, *contents.unopened]
    return read_documents(_items(upload), paths) if paths else Documents()


def _every_file(upload: Upload) -> Documents:
    try:
        contents = gather(_items(upload))
    except Refused:
        items = [*upload.folders, *upload.items]
        return read_documents(items, paths_without_unzipping(items))
    files = _passed_over(upload, contents)
    files.update(contents)
    return files


def _items(upload: Upload) -> list[Item]:
    if len(upload.folders) != 1:
        return [*upload.folders, *upload.items]
    (folder,) = upload.folders
    try:
        inner = folder.children()
    except Unreadable as error:
        raise Refused(f"{quoted(folder.name)} {error}") from None
    if {item.name for item in inner} & {item.name for item in upload.items}:
        # Two downloads were unpacked in one place. Side by side, neither hides the other.
        return [folder, folder_of("loose files", upload.items)]
    return [*inner, *upload.items]


def _load_if_alike(uploads: Sequence[Upload], names: str) -> Contents:
    """A zip beside the folder that it was unpacked to leaves nothing to choose between."""

    def code(contents: Contents) -> list[bytes]:
        return sorted(contents[path] for path in contents if is_code(path))

    first = _load(uploads[0])
    if any(code(_load(other)) != code(first) for other in uploads[1:]):
        raise Refused(f"{names} have the same id and different code; rename or remove all but one")
    return first
