"""Splitting a class's download into submissions.

First find the level of the download at which the students are, and which layout it has. Each
student's files are read later, when they are wanted.
"""

from __future__ import annotations

import contextlib
import os
import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from grader.core.errors import InputError
from grader.core.results import Student
from grader.course.intake.documents import Documents, paths_without_unzipping, read_documents
from grader.course.intake.roster import Enrolment, read_roster
from grader.lms import blackboard, brightspace, moodle
from grader.lms.canvas import download as canvas
from grader.lms.downloads import Clues, Upload, inside, plain_uploads
from grader.lms.gradescope import staff as gradescope
from grader.submission import source
from grader.submission.items import (
    Item,
    Refused,
    Unreadable,
    folder_of,
    in_zip,
    in_zip_item,
    on_disk,
)
from grader.submission.modules import UNRELATED, likeness
from grader.submission.reading import (
    MB,
    MOST_ZIP_BYTES,
    Contents,
    gather,
    is_clutter,
    is_code,
    quoted,
    quoted_list,
)

# Canvas's pattern is the loosest, so it comes last.
_LMS_LAYOUTS = (
    canvas.pulled_uploads,
    gradescope.uploads,
    moodle.uploads,
    blackboard.uploads,
    brightspace.uploads,
    canvas.uploads,
)
_MOST_WRAPPERS = 5
_FILES_SAMPLED = 20
_PAPERWORK = re.compile(
    r".*\.(csv|tsv|xlsx?|ods|md|toml|ya?ml|json|log|pyz)|index\.html?"
    r"|(readme|licen[cs]e|requirements|notes)(\.txt)?|makefile",
    re.IGNORECASE,
)
_NAMES_A_CLASS = re.compile(
    r"(?i)(?<![a-z])(submissions|students|export|downloads?|class)(?![a-z])"
)


@dataclass(frozen=True)
class Submission:
    """`load` reads the files only when they are wanted, and may raise `Refused`.

    warnings  sentences for the instructor
    absent    the student is on the roster and has nothing in this download
    others    reads the files that `load` left, for staff; takes its result, or None if it failed
    entries   the names at the download's top level, by which an LMS takes feedback back
    other_attempts  their attempts in this download that are not graded, but shown to staff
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
    top = open_download(path, [*ignore, roster] if roster else ignore)
    enrolled = read_roster(roster) if roster else []
    known = {each for person in enrolled for each in (*person.identifiers, person.group) if each}
    clues = Clues(
        re.sub(r"(?i)\.zip$", "", path.resolve().name),
        {os.path.basename(file) for file in expected_files},
        known | {each.casefold() for each in known},
    )
    by_id: dict[str, list[Upload]] = {}
    for upload in _recognise(top, clues, zipped=not path.is_dir()):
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
    """From all the uploads that have one id, of which there should be only one."""
    first = uploads[0]
    attempts = [attempt for upload in uploads for attempt in upload.other_attempts]
    submission = Submission(
        first.student,
        partial(_load, first),
        tuple(first.warnings),
        others=partial(_others, uploads),
        entries=tuple(first.entries),
        other_attempts=tuple(_submission([attempt]) for attempt in attempts),
    )
    if len(uploads) == 1:
        return submission
    names = quoted_list(name for upload in uploads for name in upload.entries[:1])
    warning = f"{names} share the id {quoted(first.student.id)}; each student needs one entry."
    # When it was handed in depends on which one counts.
    student = replace(first.student, submitted_at=None, late=None)
    load = partial(_load_if_alike, uploads, names)
    return replace(submission, student=student, load=load, warnings=(*first.warnings, warning))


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
    """The files that grading did not use."""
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


def open_download(path: Path, ignore: Sequence[Path]) -> Sequence[Item]:
    """The top level of a folder or a zip. A zip is read in place."""
    if not path.exists():
        raise InputError(f"{path} does not exist; give the folder or zip of submissions")
    root, ignored = os.path.realpath(path), {os.path.realpath(each) for each in ignore}
    item = on_disk(root, ignored)
    try:
        if item.kind == "folder":
            # Leave out a folder such as `results` if it holds only the ignored `results/first`.
            return [
                child
                for child in item.children()
                if not any(each.startswith(os.path.join(root, child.name, "")) for each in ignored)
                or inside(child)
            ]
        if is_code(item.name):
            raise InputError(
                f"{path} is one file, not a class's folder or zip; use `grader check` for one "
                "submission, or put it in a folder"
            )
        if item.kind != "file":
            raise Unreadable("is not a folder or a zip")
        return in_zip(root)
    except Unreadable as error:
        raise InputError(f"{path} {error}; give a folder or a zip of submissions") from None


def _recognise(top: Sequence[Item], clues: Clues, *, zipped: bool) -> list[Upload]:
    """A download's only entry may be its one student, or a wrapper round the whole class."""
    for _ in range(_MOST_WRAPPERS):
        if found := _from_an_lms(top, clues):
            return found
        entries = list(filter(_may_be_work, top))
        if len(entries) != 1 or not (inner := _inside_unless_one_student(entries[0], clues)):
            break
        name = entries[0].name.removesuffix(".zip")
        several = _holds_several(inner, clues)
        # Zipping a class's folder wraps it, whereas a folder was chosen for what it holds.
        if not (_is_wrapper(name, inner, clues) or (several and zipped)):
            (only,) = plain_uploads(entries, clues, _paperwork(top))
            if several:
                only.warnings.append(
                    f"{quoted(entries[0].name)} was taken for one student. If it is a whole "
                    "class, give it as SUBMISSIONS."
                )
            return [only]
        top, clues = inner, replace(clues, folder=name)
    return plain_uploads(list(filter(_may_be_work, top)), clues, _paperwork(top))


def _paperwork(top: Sequence[Item]) -> list[Item]:
    return [item for item in top if not (_may_be_work(item) or is_clutter(item))]


def _from_an_lms(top: Sequence[Item], clues: Clues) -> list[Upload]:
    """Read by the layout that accounts for most entries, as one file's name may fit another."""
    top = [item for item in top if not is_clutter(item)]
    found: list[Upload] = []
    claimed: set[str] = set()
    for layout in _LMS_LAYOUTS:
        uploads = layout(top, clues)
        names = {name for upload in uploads for name in upload.entries}
        if len(names) > len(claimed):
            found, claimed = uploads, names
    others = [item for item in top if item.name not in claimed and _may_be_work(item)]
    if not found or (found[0].student.lms == "canvas" and len(others) > len(claimed)):
        return []
    strays = plain_uploads(others, clues)
    for stray in strays:
        stray.warnings.append(
            f"{quoted(stray.entries[0])} is not named like the rest of this "
            f"{found[0].student.lms.title()} download, so its name was taken as its id."
        )
    return found + strays


def _may_be_work(item: Item) -> bool:
    if is_clutter(item):
        return False
    if item.kind == "folder":
        may_be_venv = item.name in ("env", "venv")
        return not (may_be_venv and any(each.name == "pyvenv.cfg" for each in inside(item)))
    return is_code(item.name) or not _PAPERWORK.fullmatch(item.name)


def _inside_unless_one_student(only: Item, clues: Clues) -> Sequence[Item]:
    """What a folder or zip holds, or nothing if that is plainly one student's work."""
    try:
        is_zip = only.suffix == ".zip" and only.kind == "file" and only.size <= MOST_ZIP_BYTES
        inner = in_zip_item(only) if is_zip else only.children()
    except Unreadable:
        return ()
    has_task_file = any(
        likeness(each.name, file) != UNRELATED and is_code(each.name)
        for each in inner
        for file in clues.expected
    )
    return () if has_task_file or only.name.casefold() in clues.roster_ids else inner


def _is_wrapper(name: str, inner: Sequence[Item], clues: Clues) -> bool:
    entries = list(filter(_may_be_work, inner))
    below = inside(entries[0]) if len(entries) == 1 else []
    return bool(entries) and (
        name == clues.folder
        or bool(_NAMES_A_CLASS.search(name))
        or any(_from_an_lms(level, clues) for level in (inner, below))
    )


def _holds_several(entries: Sequence[Item], clues: Clues) -> bool:
    """Whether the entries repeat one another, as classmates' work does and one program's
    files do not."""
    signs: Counter[str] = Counter()
    for entry in list(filter(_may_be_work, entries))[:_FILES_SAMPLED]:
        if entry.kind == "folder":
            names = {each.name for each in inside(entry) if is_code(each.name)}
            signs.update(names & set(clues.expected) if clues.expected else names)
        elif entry.suffix in (".zip", ".ipynb"):
            signs[entry.suffix] += 1
        elif entry.suffix == ".py" and entry.size < MB:
            with contextlib.suppress(Unreadable):
                code = source.bare(source.python_text(entry.read()))
                signs.update(set(re.findall(r"^def (?!main\b)(\w+)", code, re.MULTILINE)))
    return max(signs.values(), default=0) > 1
