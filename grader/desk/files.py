"""A student's files, each in a form that is safe to show: lines of text, or pictures."""

from __future__ import annotations

import contextlib
import html
import io
import re
import zipfile
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import Literal

from grader.core.decoding import decode
from grader.core.errors import InputError
from grader.core.results import Result, SourceLine
from grader.core.text import number
from grader.course.store.history import Document, current_documents, history_of
from grader.course.store.records import Record, file_version
from grader.course.store.uploads import Uploads
from grader.desk.notebooks import notebook_view
from grader.submission.reading import MB, is_code, may_be_written_work

_MOST_OPENED, _MOST_UNZIPPED = 12, 20 * MB
_IMAGES = {b"\x89PNG\r\n": "image/png", b"\xff\xd8\xff": "image/jpeg", b"GIF8": "image/gif"}


@dataclass(frozen=True)
class File:
    """
    name    unique among the student's files
    origin  the path under which it was handed in
    digest  its name in `Uploads`, or "" if only the graded text is kept
    text    its lines or, for the kind `other`, why it is not shown
    upload  the digest of the upload that it came in, if any
    pictures  a notebook's, by the number of the line that each follows
    """

    name: str
    origin: str
    kind: Literal["python", "text", "pdf", "image", "other"]
    digest: str = ""
    text: str = ""
    graded: bool = False
    upload: str = ""
    pictures: dict[int, bytes] = field(default_factory=dict)

    @property
    def version(self) -> str:
        return file_version(self.name, self.text)


def image_type(content: bytes) -> str:
    """By what the file is, and not by its name. SVG can hold scripts, so it is shown as text."""
    return next((kind for start, kind in _IMAGES.items() if content.startswith(start)), "")


def files_of(record: Record, uploads: Uploads) -> list[File]:
    """The graded ones first, then documents, then other code."""
    staff = record.result.staff
    sources, origins = (staff.sources, staff.origins) if staff else ({}, {})
    came_in = {digest: each.digest for each in history_of(record) for digest in each.files.values()}
    files = []
    for name, text in sources.items():
        origin = origins.get(name, name)
        digest = record.files.get(origin, "")
        files.append(File(name, origin, "python", digest, text, True, came_in.get(digest, "")))
    shown = {each.origin for each in files if each.origin.endswith(".py")}
    others = [each for each in _others(record) if each.path not in shown]
    for position, other in enumerate(others):
        name = f"{other.path} (not graded)" if other.path in sources else other.path
        try:
            if other.left_out:
                raise InputError(f"it {other.left_out}")
            if position >= _MOST_OPENED:
                raise InputError("there are too many files to show them all")
            file = opened(name, other.path, other.digest, uploads.read(other.digest))
        except InputError as error:
            file = File(name, other.path, "other", other.digest, str(error))
        files.append(replace(file, upload=came_in.get(other.digest, "")))
    return files


def _others(record: Record) -> list[Document]:
    """The current documents, whichever upload they came in, and the graded upload's code."""
    documents = current_documents(record)
    code = [
        Document(path, digest)
        for path, digest in record.files.items()
        if is_code(path) and not any(each.path == path for each in documents)
    ]

    def urgency(other: Document) -> tuple[bool, ...]:
        path = other.path.lower()
        is_picture = path.endswith((".gif", ".jpeg", ".jpg", ".png"))
        return not may_be_written_work(path), is_picture, not path.endswith(".pdf")

    return sorted([*documents, *code], key=urgency)


def tab_names(files: list[File], masked: Callable[[str], str]) -> dict[str, str]:
    """What each file is called on the screen, where masking can make two names alike."""
    names: dict[str, str] = {}
    counts: Counter[str] = Counter()
    for file in files:
        counts[name := masked(file.name)] += 1
        names[file.name] = name if counts[name] == 1 else f"{name} ({counts[name]})"
    return names


def every_file(record: Record) -> dict[str, str]:
    """The path of each file that is kept of this student's, by its digest."""
    kept = [*(each.files for each in history_of(record)), record.files]
    return {digest: path for files in kept for path, digest in files.items()}


def opened(name: str, path: str, digest: str, content: bytes) -> File:
    if image_type(content):
        return File(name, path, "image", digest)
    if b"%PDF-" in content[:1024] and not is_code(path):
        return File(name, path, "pdf", digest)
    if path.lower().endswith(".ipynb"):
        with contextlib.suppress(Exception):  # Damage surfaces as any of a dozen types.
            text, pictures = notebook_view(decode(content))
            return File(name, path, "text", digest, text, pictures=pictures)
    if (words := _of_a_document(path.lower(), content)) is not None:
        return File(name, path, "text", digest, words)
    if "\0" in (text := decode(content))[:2000]:
        raise InputError("it is not text, a PDF or a picture")
    return File(name, path, "python" if is_code(path) else "text", digest, text)


def _of_a_document(path: str, content: bytes) -> str | None:
    """The words of a Word or OpenDocument file."""
    with contextlib.suppress(Exception):  # Damage surfaces as any of a dozen types.
        if member := {".docx": "word/document.xml", ".odt": "content.xml"}.get(
            path[path.rfind(".") :]
        ):
            with zipfile.ZipFile(io.BytesIO(content)) as archive, archive.open(member) as file:
                if archive.getinfo(member).compress_type not in (0, zipfile.ZIP_DEFLATED):
                    return None
                xml = re.sub(r"</(w:p|text:p|text:h)>", "\n", decode(file.read(_MOST_UNZIPPED)))
            words = html.unescape(re.sub(r"<[^<>]*>", "", xml)).strip()
            return f"[Only the words are shown. Download it for pictures and formulas.]\n{words}"
    return None


def failing_lines(file: File, result: Result) -> dict[int, list[str]]:
    """What the grader has to say about lines of a graded file."""
    lines: dict[int, list[str]] = {}
    for where, words in _blamed(file, result) if file.graded else ():
        said = lines.setdefault(where.line, []) if where.file in (file.name, file.origin) else []
        said += [words] * (words not in said)
    return lines


def most_to_blame(files: list[File], result: Result) -> File:
    """The one where an error was raised, before one that only defines a task that failed."""
    notes = [note.where for note in result.notes if note.where and note.error]
    raised = [
        f.finding.traceback[-1] for t in result.tasks for f in t.faults if f.finding.traceback
    ]
    for where in (*notes, *raised):
        for file in files:
            if where.file in (file.name, file.origin):
                return file
    return max(files, key=lambda each: bool(failing_lines(each, result)))


def _blamed(file: File, result: Result) -> Iterator[tuple[SourceLine, str]]:
    for note in result.notes:
        if note.where:
            yield note.where, note.error or note.text
    for task in result.tasks:
        if task.passed:
            continue
        lost = f"`{task.name}` earned {number(task.score)} of {number(task.max_score)}"
        for finding in (each.finding for each in task.faults if each.finding.traceback):
            yield finding.traceback[-1], f"{lost}: {finding.error or finding.problem}"
        if task.finding and task.finding.traceback:
            continue
        if found := list(re.finditer(rf"(?m)^[ \t]*def {re.escape(task.name)}\b", file.text)):
            line = file.text.count("\n", 0, found[-1].start()) + 1
            why = task.lesson.title if task.lesson else task.finding and task.finding.problem
            yield SourceLine(file.name, line, "", ""), f"{lost}: {why or task.state}"
