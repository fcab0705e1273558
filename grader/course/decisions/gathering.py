"""Choosing the adjustments file for a run, so that forgetting to name it loses nothing."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from grader.assignment.loading import ADJUSTMENTS_FILES, Assignment, resembles_adjustments
from grader.core.errors import InputError
from grader.core.results import Student
from grader.core.text import listing, plural
from grader.course.decisions.applying import Decision
from grader.course.decisions.matching import match_rows
from grader.course.decisions.replacements import Replacement, read_replacement
from grader.course.decisions.sheet import parse_sheet
from grader.course.store.folder import OutputFolder


@dataclass(frozen=True)
class Decisions:
    """What one adjustments file says, by student id. `content` is the file as it was read."""

    path: Path | None = None
    content: bytes = b""
    rows: Mapping[str, Decision] = field(default_factory=dict)
    replacements: Mapping[str, Replacement] = field(default_factory=dict)
    remarks: tuple[str, ...] = ()


def gather_decisions(
    given: Path | None,
    remembered: Path | None,
    assignment: Assignment,
    folder: OutputFolder,
    students: Mapping[str, Student],
) -> Decisions:
    """From the file given, else the folder's last run's, else one in a usual place."""
    usual = _resembling_adjustments(folder.path, assignment.folder)
    if remembered and not remembered.exists():
        saved_anew = (remembered.with_suffix(suffix) for suffix in (".csv", ".xlsx"))
        remembered = next(filter(Path.is_file, saved_anew), remembered)
    path = given or remembered or _only_readable(usual)
    remarks = [
        _why_not_read(other, path)
        for other in _resembling_adjustments(folder.path, assignment.folder, Path())
        if path is None or other.resolve() != path.resolve()
    ]
    if path is None:
        return Decisions(remarks=tuple(remarks))
    source = path
    if given is None and not path.exists():
        source = folder.adjustments_copy
        remarks.append(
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
        student_id: read_replacement(row, path.parent, assignment)
        for student_id, row in matched.items()
        if row.decision.file
    }
    decided = {student_id: row.decision for student_id, row in matched.items()}
    applied = f"Adjustments for {plural(len(decided), 'student')} were read from {source}."
    return Decisions(path, content, decided, replacements, (applied, *remarks, *unread, *waiting))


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
