"""Reading the rows of the adjustments file, and finding each one's student without guessing."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta, timezone
from difflib import get_close_matches
from pathlib import Path

from grader.core.errors import InputError
from grader.core.results import Student
from grader.core.tables import (
    Row,
    Table,
    heading_key,
    parse_number,
    parse_table,
    refuse_overlong_rows,
)
from grader.core.tasks import About
from grader.core.text import clip, listing, number
from grader.core.times import LatePolicy, moment_text, parse_duration, parse_moment
from grader.course.decisions.facts import name_of
from grader.course.decisions.scores import WAIVED, Decision
from grader.lms.people import Index, Key, name_key, typed_key

BONUS = "tournament bonus"
_WHO = ("id", "student id", "user id", "sis id", "login", "username", "email", "student", "name")
_COLUMNS = {
    "extension": ("extension", "extended to", "due", "due date", "new due date"),
    "submitted": ("submitted", "submitted at"),
    "score": ("score", "override", "score override", "grade"),
    "adjust": ("adjust",),
    BONUS: (BONUS,),
    "file": ("file", "replacement", "replacement file"),
    "reason": ("reason",),
    "comment": ("comment", "comments"),
    "confirmed": ("confirmed", "confirm"),
}
_FOR_STAFF_ALONE = ("note", "notes", "first name", "last name", "section")
_WHO_KEYS = frozenset(map(heading_key, _WHO))
_DECISION_KEYS = {heading_key(name): name for names in _COLUMNS.values() for name in names}


@dataclass(frozen=True)
class SheetRow:
    where: str
    who: str
    decision: Decision
    # A column of its own, so that a new tournament's bonus can replace the last one's.
    bonus: float = 0


def sheet_table(content: bytes, path: Path) -> Table:
    table = parse_table(
        content,
        path,
        lambda cells: sum(map(bool, cells)) > 1 and bool(_WHO_KEYS & set(map(heading_key, cells))),
        f"`id` and any of {listing([f'`{name}`' for name in _COLUMNS if name != BONUS], 'or')}",
    )
    refuse_overlong_rows(table)
    return table


def column_of(table: Table, name: str) -> int | None:
    """`name` is "id", or a decision's. The table may have it under another heading."""
    return table.column(*_WHO) if name == "id" else _only_column(table, _COLUMNS[name])


def parse_sheet(
    content: bytes, path: Path, policy: LatePolicy | None, about: About
) -> tuple[list[SheetRow], list[str]]:
    """The rows that decide something, and notes on what was not used."""
    table = sheet_table(content, path)
    notes = list(_unknown_columns(table, about))
    who = column_of(table, "id")
    columns = {name: column_of(table, name) for name in _COLUMNS}
    columns |= {question: _question_column(question, table, about) for question in about.manual}
    rows = []
    for row in table.rows:
        if not any(map(row.text, columns.values())) or row.cells == table.header:
            continue
        if not row.text(who):
            raise table.problem(row, "it names no student; fill in the id")
        decision = _decision(table, row, columns, policy, about)
        bonus = _points(table, row, BONUS, columns[BONUS], about.total) or 0
        rows.append(SheetRow(f"{path}, line {row.line}", row.text(who), decision, bonus))
    return rows, notes


def _only_column(table: Table, names: tuple[str, ...]) -> int | None:
    found = [column for name in names if (column := table.column(name)) is not None]
    if len(found) > 1:
        headings = listing([f"`{table.header[column].strip()}`" for column in found])
        raise InputError(f"{table.path}: the columns {headings} mean the same; keep one")
    return found[0] if found else None


def _question_column(question: str, table: Table, about: About) -> int | None:
    """`a.q11` and `a.q1.1` are told apart only by their exact spelling."""
    if list(map(heading_key, about.manual)).count(heading_key(question)) == 1:
        return table.column(question)
    return next((at for at, each in enumerate(table.header) if each.strip() == question), None)


def _unknown_columns(table: Table, about: About) -> Iterator[str]:
    names = _DECISION_KEYS | {heading_key(question): question for question in about.manual}
    known = {*_WHO_KEYS, *names, *map(heading_key, _FOR_STAFF_ALONE)}
    for question in about.manual:
        for part in question.split(".", 1):
            names.setdefault(heading_key(part), question)
    for column, heading in enumerate(table.header):
        key = heading_key(heading)
        if key in known or not any(row.text(column) for row in table.rows):
            continue
        # A file that was cut from grades.csv has this column, which holds late penalties too.
        if key == "adjustment":
            yield f"{table.path}: column `{heading.strip()}` was ignored; `adjust` is read."
            continue
        if close := get_close_matches(key, names, n=1, cutoff=0.75):
            raise InputError(
                f"{table.path} has the unknown column `{heading.strip()}`; did you mean "
                f"`{names[close[0]]}`? To have it ignored, call it `notes`"
            )
        name = f"`{clip(heading.strip(), 40)}`" if key else column + 1
        yield f"{table.path}: column {name} is not one that the grader reads, and was ignored."


def _decision(
    table: Table,
    row: Row,
    columns: dict[str, int | None],
    policy: LatePolicy | None,
    about: About,
) -> Decision:
    cells = {name: row.text(column) for name, column in columns.items()}
    times: dict[str, str] = {}
    for name, read in TIMES.items():
        if not cells[name]:
            continue
        if policy is None:
            raise table.problem(
                row, f"`{name}` needs a due date; add a [late] table to assignment.toml"
            )
        try:
            times[name] = read(cells[name], policy)
        except ValueError as error:
            raise table.problem(row, f"in `{name}`, {error}") from None

    def points(name: str, whole: float) -> float | None:
        return _points(table, row, name, columns[name], whole)

    marks = {question: points(question, most) for question, most in about.manual.items()}
    return Decision(
        times.get("extension"),
        times.get("submitted"),
        points("score", about.total),
        cells["file"],
        " ".join(cells["reason"].split()),
        "\n".join(cells["comment"].splitlines()),
        points("adjust", about.total),
        {question: mark for question, mark in marks.items() if mark is not None},
        cells["confirmed"].lower(),
    )


def _points(table: Table, row: Row, name: str, column: int | None, whole: float) -> float | None:
    try:
        return parse_points(name, row.text(column), whole, table.decimal_mark)
    except ValueError as error:
        raise table.problem(row, f"in `{name}`, {error}") from None


def parse_points(name: str, text: str, whole: float, decimal_mark: str = "") -> float | None:
    """A `score`, an `adjust` or a question's mark, in points or as a percentage of `whole`."""
    if not text:
        return None
    text = re.sub(r"^('?)[\u2010-\u2014\u2212]", r"\1-", text)
    if text.endswith("%"):
        points = round(parse_number(text[:-1]) * whole / 100, 6)
    else:
        points = parse_number(text, decimal_mark)
    if name == "score" and text.lstrip("'").startswith(("+", "-")):
        raise ValueError(
            f"the final grade cannot be `{text}`; write the total, or put this under `adjust`"
        )
    if name not in _COLUMNS and not 0 <= points <= whole:
        raise ValueError(
            f"`{text}` is not between 0 and {number(whole)}; other points go under `adjust`"
        )
    return points


def _moment(text: str, policy: LatePolicy) -> datetime:
    return parse_moment(text, policy.zone if policy.timezone else None)


def _extension(text: str, policy: LatePolicy) -> str:
    if duration := parse_duration(text):
        days, hours = duration
        same_time_of_day = policy.deadline.astimezone(policy.zone) + timedelta(days=days)
        return (same_time_of_day.astimezone(timezone.utc) + timedelta(hours=hours)).isoformat()
    if len(text) < 4 and text.isdecimal():
        raise ValueError(f"`{text}` has no unit; write `{text} days`, `{text} hours` or a date")
    if (moment := _moment(text, policy)) < policy.deadline:
        due = moment_text(policy.deadline, policy.zone)
        raise ValueError(f"`{text}` is before the due date, {due}; correct or delete it")
    return moment.isoformat()


def _submitted(text: str, policy: LatePolicy) -> str:
    if heading_key(text) in (WAIVED, "waive", "ontime"):
        return WAIVED
    return _moment(text, policy).isoformat()


# For each column that holds a time, the function that turns its text into what is stored.
TIMES = {"extension": _extension, "submitted": _submitted}


def match_rows(
    rows: Sequence[SheetRow], students: Mapping[str, Student]
) -> tuple[dict[str, SheetRow], list[str]]:
    """Each student's decisions, by id, and notes on rows whose student has yet to appear."""
    directory = Index(students.values() if rows else (), _keys_of)
    matched: dict[str, SheetRow] = {}
    notes = []
    for row in rows:
        found = row.who if row.who in students else _find_student(row, directory)
        if found is not None:
            matched[found] = _merged(matched[found], row) if found in matched else row
            continue
        close = get_close_matches(row.who, students, n=1)
        unknown = f"{row.where}: no student here has the id `{clip(row.who, 80)}`"
        hint = f" (did you mean `{close[0]}`?)" if close else ""
        decision = _with_bonus(row).decision
        if decision.score is not None or decision.file or decision.adjust or decision.marks:
            raise InputError(
                f"{unknown}{hint}; correct it or, for a student with no work in the download, "
                "give a --roster that lists them"
            )
        # An extension is usually granted before the work arrives.
        notes.append(f"{unknown}{hint}. The row will apply once their work is graded.")
    return {student_id: _with_bonus(row) for student_id, row in matched.items()}, notes


def _with_bonus(row: SheetRow) -> SheetRow:
    if not row.bonus:
        return row
    adjust = round((row.decision.adjust or 0) + row.bonus, 6)
    reason = f"{row.decision.reason}\nTournament bonus: {number(row.bonus)}.".strip()
    return replace(row, decision=replace(row.decision, adjust=adjust, reason=reason))


def _keys_of(student: Student) -> Iterator[Key]:
    yield "id", typed_key(student.id)
    yield from (("alias", alias) for alias in _aliases(student))
    kind = "group" if len(student.members) > 1 else "alias"
    for member in student.members:
        yield from ((kind, alias) for alias in _aliases(member))


def _aliases(student: Student) -> list[str]:
    names = student.id, student.sis_id, student.login, student.email, student.name
    return [*map(typed_key, names), name_key(student.name)]


def _find_student(row: SheetRow, directory: Index[Student]) -> str | None:
    """An id comes before any other identifier, and those before a name in another spelling."""
    for key in (typed_key(row.who), name_key(row.who)):
        students = directory.find(("id", key)) or directory.find(("alias", key))
        ids = sorted(student.id for student in students)
        if len(ids) > 1:
            choices = listing([f"`{each}`" for each in ids[:5]], "or")
            raise InputError(f"{row.where}: `{row.who}` could be {choices}; write the exact id")
        if ids:
            return ids[0]
        if groups := directory.find(("group", key)):
            raise InputError(
                f"{row.where}: `{row.who}` is in a group, which shares one grade; "
                f"to decide for all of it, write `{min(group.id for group in groups)}`"
            )
    return None


def _merged(first: SheetRow, second: SheetRow) -> SheetRow:
    """A student may have several rows, so long as they do not disagree."""
    values = first.decision.values()
    for key, value in second.decision.values().items():
        # Two equal adjustments may be one written twice, or may be meant to add up.
        same = value == values.get(key) and (key != "adjust" or first.decision == second.decision)
        if key not in values or same:
            values[key] = value
        elif key in ("reason", "comment", "confirmed"):
            values[key] += f"\n{value}"
        else:
            raise InputError(
                f"{second.where}: `{second.who}` already has another `{name_of(key)}` "
                f"({first.where}); {'add them up in one row' if key == 'adjust' else 'keep one'}"
            )
    if first.bonus and second.bonus not in (0, first.bonus):
        raise InputError(
            f"{second.where}: `{second.who}` has another `{BONUS}` in {first.where}; keep one"
        )
    kept = second if second.decision.file else first
    return replace(kept, decision=Decision.among(values), bonus=first.bonus or second.bonus)
