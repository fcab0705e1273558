"""Finding the level of a download at which the students are, and which layout it has."""

from __future__ import annotations

import contextlib
import os
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from grader.core.errors import InputError
from grader.lms.canvas import manifest
from grader.lms.layouts import blackboard, brightspace, canvas, gradescope, moodle, plain
from grader.lms.layouts.upload import Clues, Upload, inside
from grader.submission import source
from grader.submission.choosing import UNRELATED, likeness
from grader.submission.items import Item, Unreadable, in_zip, in_zip_item, on_disk
from grader.submission.reading import MB, MOST_ZIP_BYTES, is_clutter, is_code, quoted

# Canvas's pattern is the loosest, so it comes last.
_LMS_LAYOUTS = (
    manifest.uploads,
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


def open_download(path: Path, ignore: Sequence[Path]) -> Sequence[Item]:
    """The top level of a folder or a zip. A zip is read in place."""
    if not path.exists():
        raise InputError(f"{path} does not exist; give the folder or zip of submissions")
    root, ignored = os.path.realpath(path), {os.path.realpath(each) for each in ignore}
    item = on_disk(root, ignored)
    try:
        if item.kind == "folder":
            # `results`, when it holds nothing but the output folder `results/first`.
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


def recognise(top: Sequence[Item], clues: Clues, *, zipped: bool) -> list[Upload]:
    """A download's only entry may be its one student, or a wrapper round the whole class."""
    for _ in range(_MOST_WRAPPERS):
        if found := _from_an_lms(top, clues):
            return found
        entries = list(filter(_may_be_work, top))
        if len(entries) != 1 or not (inner := _unless_one_students(entries[0], clues)):
            break
        name = entries[0].name.removesuffix(".zip")
        several = _holds_several(inner, clues)
        # Zipping a class's folder wraps it, whereas a folder was chosen for what it holds.
        if not (_is_wrapper(name, inner, clues) or (several and zipped)):
            (only,) = plain.uploads(entries, clues, _paperwork(top))
            if several:
                only.warnings.append(
                    f"{quoted(entries[0].name)} was taken for one student. If it is a whole "
                    "class, give it as SUBMISSIONS."
                )
            return [only]
        top, clues = inner, replace(clues, folder=name)
    return plain.uploads(list(filter(_may_be_work, top)), clues, _paperwork(top))


def _paperwork(top: Sequence[Item]) -> list[Item]:
    return [item for item in top if not (_may_be_work(item) or is_clutter(item))]


def _from_an_lms(top: Sequence[Item], clues: Clues) -> list[Upload]:
    """By the layout that accounts for most, as one student's file name may fit another."""
    top = [item for item in top if not is_clutter(item)]
    found: list[Upload] = []
    claimed: set[str] = set()
    for layout in _LMS_LAYOUTS:
        uploads = layout(top, clues)
        if len(names := {name for upload in uploads for name in upload.entries}) > len(claimed):
            found, claimed = uploads, names
    others = [item for item in top if item.name not in claimed and _may_be_work(item)]
    if not found or (found[0].student.lms == "canvas" and len(others) > len(claimed)):
        return []
    strays = plain.uploads(others, clues)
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
        named_so = item.name in ("env", "venv")
        return not (named_so and any(each.name == "pyvenv.cfg" for each in inside(item)))
    return is_code(item.name) or not _PAPERWORK.fullmatch(item.name)


def _unless_one_students(only: Item, clues: Clues) -> Sequence[Item]:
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
    marks: Counter[str] = Counter()
    for entry in list(filter(_may_be_work, entries))[:_FILES_SAMPLED]:
        if entry.kind == "folder":
            names = {each.name for each in inside(entry) if is_code(each.name)}
            marks.update(names & set(clues.expected) if clues.expected else names)
        elif entry.suffix in (".zip", ".ipynb"):
            marks[entry.suffix] += 1
        elif entry.suffix == ".py" and entry.size < MB:
            with contextlib.suppress(Unreadable):
                code = source.bare(source.python_text(entry.read()))
                marks.update(set(re.findall(r"^def (?!main\b)(\w+)", code, re.MULTILINE)))
    return max(marks.values(), default=0) > 1
