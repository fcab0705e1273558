"""Replacement files: what to grade in place of, or on top of, a student's upload."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from grader.assignment.loading import Assignment
from grader.core.decoding import decode
from grader.core.errors import InputError
from grader.course.decisions.sheet import SheetRow
from grader.course.intake.discovery import read_submission
from grader.submission.selection import Refused


@dataclass(frozen=True)
class Replacement:
    """A single Python file stands in for one file, so the student's helpers stay. Anything
    else is `whole`, and stands in for the upload."""

    files: Mapping[str, bytes]
    whole: bool

    def over(self, upload: Mapping[str, bytes]) -> Mapping[str, bytes]:
        if self.whole:
            return self.files
        ((name, content),) = self.files.items()
        namesakes = [path for path in upload if posixpath.basename(path).lower() == name.lower()]
        neighbours = namesakes or [path for path in upload if path.endswith(".py")]
        folder = min(map(posixpath.dirname, neighbours), key=lambda p: (len(p), p), default="")
        others = {path: upload[path] for path in upload if path not in namesakes}
        return {**others, posixpath.join(folder, name): content}


def read_replacement(row: SheetRow, beside: Path, assignment: Assignment) -> Replacement:
    """`beside` is the folder of the adjustments file."""
    path = beside / Path(row.decision.file.replace("\\", "/").strip('"')).expanduser()
    if not path.exists():
        raise InputError(
            f"{row.where}: there is no file {path}; write its path from the folder of "
            "the adjustments file"
        )
    single = path.suffix.lower() == ".py" and path.is_file()
    if single and path.resolve().parent == assignment.folder.resolve():
        raise InputError(
            f"{row.where}: Python files beside assignment.toml are part of the assignment; "
            f"move {path.name} into a folder such as `replacements`"
        )
    try:
        if not single:
            return Replacement(read_submission(path), whole=True)
        content = path.read_bytes()
    except (Refused, OSError) as error:
        raise InputError(f"{row.where}: {path} cannot be read: {error}") from None
    return Replacement({_role(path.name, decode(content), assignment): content}, whole=False)


def _role(name: str, source: str, assignment: Assignment) -> str:
    """The name under which to grade a file: the task's whose function it has, else its own."""
    tasks = [task for _, task in assignment.tasks]
    if any(task.file == name for task in tasks):
        return name
    for task in tasks:
        defined = task.defined_name
        if re.search(rf"^((def|class)\s+{defined}\b|{defined}\s*=)", source, re.MULTILINE):
            return task.file
    return name
