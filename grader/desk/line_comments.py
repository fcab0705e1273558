"""Comments on lines. Each belongs to the text that its marker saw, whatever is uploaded later."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from grader.core.errors import InputError
from grader.course.decisions.keys import line_of
from grader.course.store.history import history_of
from grader.course.store.records import Record
from grader.course.store.uploads import Uploads
from grader.desk.files import File, opened
from grader.desk.highlighting import MOST_LINES, lines_of
from grader.submission.reading import is_code, may_be_written_work
from grader.submission.source import python_text

_LONGEST_SOURCE = 200


def line_behind(
    key: str, files: Sequence[File], record: Record, uploads: Uploads
) -> dict[str, str]:
    """What is stored with a new comment. Raises ValueError, for whoever typed it."""
    line, version = line_of(key)
    for file in _every_version(files, record, uploads):
        if file.version == version:
            if (source := _source(file, line)) is None:
                raise ValueError("there is no such line")
            return {"source": source, "file": file.name, "upload": file.upload}
    raise ValueError("its file has changed; put the comment on a line of the new one")


def _every_version(files: Sequence[File], record: Record, uploads: Uploads) -> Iterator[File]:
    """Those on the screen, and then those of earlier uploads, under each name they may have had."""
    yield from files
    graded = [file.name for file in files if file.graded]
    for upload in reversed(history_of(record)):
        for path, digest in upload.files.items():
            if is_code(path) or may_be_written_work(path):
                with contextlib.suppress(InputError):
                    content = uploads.read(digest)
                    file = replace(opened(path, path, digest, content), upload=upload.digest)
                    yield file
                    for name in (path, *graded) if file.kind == "python" else ():
                        yield replace(file, name=name, text=python_text(content))


def _source(file: File, line: int) -> str | None:
    lines = lines_of(file.text)
    return lines[line - 1].strip()[:_LONGEST_SOURCE] if 0 < line <= len(lines) else None


@dataclass
class Placement:
    """The keys of the comments: by file and line, and those whose code is not on the screen."""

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
