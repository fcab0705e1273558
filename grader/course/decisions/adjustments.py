"""Finding the adjustments file for a run, and reading it with the replacement files that it names.

Forgetting to name the file must lose nothing, so the last run's is remembered.
"""

from __future__ import annotations

import posixpath
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from grader.assignment.loading import ADJUSTMENTS_FILES, Assignment, resembles_adjustments
from grader.core.decoding import decode
from grader.core.errors import InputError
from grader.core.results import Student
from grader.core.text import listing, plural
from grader.course.decisions.scores import Decision
from grader.course.decisions.sheet import SheetRow, match_rows, parse_sheet
from grader.submission.items import Refused
from grader.submission.reading import read_submission


@dataclass(frozen=True)
class Decisions:
    """What one adjustments file says, by student id. `content` is the file as it was read."""

    path: Path | None = None
    content: bytes = b""
    rows: Mapping[str, Decision] = field(default_factory=dict)
    replacements: Mapping[str, Replacement] = field(default_factory=dict)
    notes: tuple[str, ...] = ()


def gather_decisions(
    given: Path | None,
    remembered: Path | None,
    assignment: Assignment,
    out: Path,
    last_copy: Path,
    students: Mapping[str, Student],
) -> Decisions:
    """Read the file that was given, else the last run's, else one in a usual place. `last_copy`
    is the output folder's copy of the last run's, for when the original is gone."""
    usual = _resembling_adjustments(out, assignment.folder)
    if remembered and not remembered.exists():
        saved_anew = (remembered.with_suffix(suffix) for suffix in (".csv", ".xlsx"))
        remembered = next(filter(Path.is_file, saved_anew), remembered)
    path = given or remembered or _only_readable(usual)
    notes = [
        _why_not_read(other, path)
        for other in _resembling_adjustments(out, assignment.folder, Path())
        if path is None or other.resolve() != path.resolve()
    ]
    if path is None:
        return Decisions(notes=tuple(notes))
    source = path
    if given is None and not path.exists():
        source = last_copy
        notes.append(
            f"{path} is gone, so the copy in {source} was applied. "
            "To drop those decisions, give --adjustments a file with only the header `id,score`."
        )
    try:
        content = source.read_bytes()
    except OSError as error:
        raise InputError(
            f"{path} cannot be read: {error.strerror}; name the file with --adjustments"
        ) from None
    rows, unread = parse_sheet(content, source, assignment.late, assignment.about)
    matched, waiting = match_rows(rows, students)
    replacements = {
        student_id: _read_replacement(row, path.parent, assignment)
        for student_id, row in matched.items()
        if row.decision.file
    }
    decided = {student_id: row.decision for student_id, row in matched.items()}
    applied = f"Adjustments for {plural(len(decided), 'student')} were read from {source}."
    return Decisions(path, content, decided, replacements, (applied, *notes, *unread, *waiting))


def _resembling_adjustments(*places: Path) -> list[Path]:
    paths = (path for place in places for path in sorted(place.glob("*")))
    files = {
        path.resolve(): path for path in paths if resembles_adjustments(path) and path.is_file()
    }
    return list(files.values())


def _only_readable(paths: Sequence[Path]) -> Path | None:
    """A CSV file comes before a workbook, which is probably what it was saved from."""
    for name in ADJUSTMENTS_FILES:
        found = [path for path in paths if path.name.casefold() == name]
        if len(found) > 1:
            raise InputError(
                f"both {found[0]} and {found[1]} exist; merge them, or pick one with --adjustments"
            )
        if found:
            return found[0]
    return None


def _why_not_read(other: Path, used: Path | None) -> str:
    if used:
        return f"{other} was not read, as the adjustments come from {used}. --adjustments switches."
    return (
        f"{other} was not read. To apply it, name it with --adjustments, or save it beside "
        f"assignment.toml as {listing(ADJUSTMENTS_FILES, 'or')}."
    )


@dataclass(frozen=True)
class Replacement:
    """What to grade in place of a student's upload. A single Python file replaces one file, so the
    student's helpers stay. Anything else is `whole`, and replaces the upload."""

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


def replacement_path(typed: str, beside: Path) -> Path:
    """What a cell under `file` names. `beside` is the folder of the adjustments file."""
    return beside / Path(typed.replace("\\", "/").strip('"')).expanduser()


def _read_replacement(row: SheetRow, beside: Path, assignment: Assignment) -> Replacement:
    path = replacement_path(row.decision.file, beside)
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
    return Replacement({_graded_name(path.name, decode(content), assignment): content}, whole=False)


def _graded_name(name: str, source: str, assignment: Assignment) -> str:
    """The name to grade a file under: that of the task whose function it defines, else its own."""
    tasks = [task for _, task in assignment.tasks]
    if any(task.file == name for task in tasks):
        return name
    for task in tasks:
        defined = task.defined_name
        if re.search(rf"^((def|class)\s+{defined}\b|{defined}\s*=)", source, re.MULTILINE):
            return task.file
    return name
