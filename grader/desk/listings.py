"""A file as numbered lines: highlighted, with the grader's errors and staff's comments beside them.

A comment belongs to the text that its marker saw, whatever is uploaded later.
"""

from __future__ import annotations

import contextlib
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from markupsafe import Markup, escape
from pygments.lexers.python import PythonLexer
from pygments.token import Comment, Keyword, Name, Number, Operator, String, is_token_subtype

from grader.core.errors import InputError
from grader.core.lines import SourceLine
from grader.core.results import Fault, Result
from grader.core.text import number, printable
from grader.course.decisions.ledger import line_of
from grader.course.store.folder import Uploads
from grader.course.store.records import Record
from grader.desk.files import File, lines_of, opened
from grader.submission.reading import is_code, may_be_written_work
from grader.submission.source import python_text

MOST_LINES, _MOST_CHARACTERS, _MOST_HIGHLIGHTED = 3000, 300_000, 60_000
_LONGEST_SOURCE = 200
_CLASSES = (
    (Comment, "c"),
    (String, "s"),
    (Keyword, "k"),
    (Operator.Word, "k"),
    (Number, "n"),
    (Name.Function, "f"),
    (Name.Class, "f"),
)


def html_lines(text: str, *, python: bool, mask: Callable[[str], str] = str) -> list[Markup]:
    """Escaped HTML for each line. A long text is cut short. `mask` must keep the line breaks."""
    text = mask("\n".join(lines_of(text[:_MOST_CHARACTERS])[:MOST_LINES]))
    if not python or len(text) > _MOST_HIGHLIGHTED:
        return [escape(printable(line)) for line in text.split("\n")]
    lines: list[list[str]] = [[]]
    for _, token, value in PythonLexer().get_tokens_unprocessed(text):
        style = next((name for kind, name in _CLASSES if is_token_subtype(token, kind)), "")
        for position, part in enumerate(value.split("\n")):
            if position > 0:
                lines.append([])
            shown = str(escape(printable(part)))
            lines[-1].append(f'<span class="{style}">{shown}</span>' if style and part else shown)
    return [Markup("".join(parts)) for parts in lines]


def failing_lines(file: File, result: Result) -> dict[int, list[str]]:
    """What the grader has to say about lines of a graded file."""
    if not file.graded:
        return {}
    lines: dict[int, list[str]] = {}
    for where, words in _failures(file, result):
        if where.file in (file.name, file.origin) and words not in lines.get(where.line, ()):
            lines.setdefault(where.line, []).append(words)
    return lines


def likeliest_faulty(files: list[File], result: Result) -> File:
    """The file where a failure showed, or else one that defines a task that failed."""
    notes = [note.where for note in result.notes if note.where and note.error]
    raised = [
        f.finding.traceback[-1] for t in result.tasks for f in t.faults if f.finding.traceback
    ]
    for where in (*notes, *raised):
        for file in files:
            if where.file in (file.name, file.origin):
                return file
    return max(files, key=lambda each: bool(failing_lines(each, result)))


def _failures(file: File, result: Result) -> Iterator[tuple[SourceLine, str]]:
    for note in result.notes:
        if note.where:
            yield note.where, note.error or note.text
    for task in result.tasks:
        if task.passed:
            continue
        lost = f"`{task.name}` earned {number(task.score)} of {number(task.max_score)}"
        for fault in task.faults:
            if fault.finding.traceback:
                yield fault.finding.traceback[-1], f"{lost}: {_in_brief(fault)}"
        if task.finding and task.finding.traceback:
            continue
        if found := list(re.finditer(rf"(?m)^[ \t]*def {re.escape(task.name)}\b", file.text)):
            line = file.text.count("\n", 0, found[-1].start()) + 1
            problem = task.finding.problem if task.finding else ""
            why = task.lesson.title if task.lesson else problem
            yield SourceLine(file.name, line, "", ""), f"{lost}: {why or task.state}"


def _in_brief(fault: Fault) -> str:
    finding = fault.finding
    if finding.error or finding.walkthrough is None:
        return finding.error or finding.problem
    why = f"Best guess: {fault.lesson.title}" if fault.lesson else finding.problem
    return f"{finding.walkthrough.opening.text} {why}"


def commented_line(
    key: str, files: Sequence[File], record: Record, uploads: Uploads
) -> dict[str, str]:
    """The line that a new comment is on, as it is stored. Raises ValueError, with a message."""
    line, version = line_of(key)
    for file in _every_version(files, record, uploads):
        if file.version == version:
            if (source := _source(file, line)) is None:
                raise ValueError("there is no such line")
            return {"source": source, "file": file.name, "upload": file.upload}
    raise ValueError("its file has changed; put the comment on a line of the new one")


def _every_version(files: Sequence[File], record: Record, uploads: Uploads) -> Iterator[File]:
    """The files on the screen, then those of each upload, under every name they may have had."""
    yield from files
    graded = [file.name for file in files if file.graded]
    for upload in reversed(record.history):
        for path, digest in upload.files.items():
            if is_code(path) or may_be_written_work(path):
                with contextlib.suppress(InputError):
                    content = uploads.read(digest)
                    file = replace(opened(path, path, digest, content), upload=upload.digest)
                    yield file
                    if file.kind == "python":
                        for name in (path, *graded):
                            yield replace(file, name=name, text=python_text(content))


def _source(file: File, line: int) -> str | None:
    lines = lines_of(file.text)
    return lines[line - 1].strip()[:_LONGEST_SOURCE] if 0 < line <= len(lines) else None


@dataclass
class Placement:
    """Comments' keys. `on_lines` has them by file and line; the code of the rest is not shown."""

    on_lines: dict[tuple[str, int], list[str]] = field(default_factory=dict)
    apart: list[str] = field(default_factory=list)


def placed(comments: Mapping[str, Any], files: Sequence[File]) -> Placement:
    """A comment on another version of a file is beside its line only if that reads the same."""
    placement, by_name = Placement(), {file.name: file for file in files}
    for key, comment in comments.items():
        (line, version), file = line_of(key), by_name.get(comment["file"])
        is_same = file and (version == file.version or comment["source"])
        if file and is_same and line <= MOST_LINES and _source(file, line) == comment["source"]:
            placement.on_lines.setdefault((file.name, line), []).append(key)
        else:
            placement.apart.append(key)
    return placement
