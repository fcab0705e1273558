"""Reading the adjustments file: one row per student."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta, timezone
from difflib import get_close_matches
from pathlib import Path

from grader.decisions.applying import Decision
from grader.decisions.lateness import LatePolicy
from grader.decisions.times import moment_text, parse_duration, parse_moment
from grader.errors import InputError
from grader.tables import (
    Row,
    Table,
    heading_key,
    parse_number,
    parse_table,
    refuse_overlong_rows,
)
from grader.text import clip, listing

ADJUSTMENTS_FILE = "adjustments.csv"

_WHO = ("id", "student id", "user id", "sis id", "login", "username", "email", "student", "name")
_COLUMNS = {
    "extension": ("extension", "extended to", "due", "due date", "new due date"),
    "submitted": ("submitted", "submitted at"),
    "score": ("score", "override", "score override", "grade"),
    "file": ("file", "replacement", "replacement file"),
    "reason": ("reason",),
    "comment": ("comment", "comments"),
}
_FOR_STAFF_ALONE = ("note", "notes", "first name", "last name", "section")
_WHO_KEYS = frozenset(map(heading_key, _WHO))
_DECISION_KEYS = {heading_key(name): name for names in _COLUMNS.values() for name in names}


@dataclass(frozen=True)
class SheetRow:
    where: str
    who: str
    decision: Decision


def parse_sheet(
    content: bytes, path: Path, policy: LatePolicy | None, max_score: float
) -> tuple[list[SheetRow], list[str]]:
    """The rows that decide something, and remarks on what was not used."""
    table = parse_table(
        content,
        path,
        lambda cells: sum(map(bool, cells)) > 1 and bool(_WHO_KEYS & set(map(heading_key, cells))),
        f"`id` and any of {listing([f'`{name}`' for name in _COLUMNS], 'or')}",
    )
    refuse_overlong_rows(table)
    remarks = list(_unknown_columns(table))
    who = table.column(*_WHO)
    columns = {name: _only_column(table, names) for name, names in _COLUMNS.items()}
    rows = []
    for row in table.rows:
        if not any(map(row.text, columns.values())) or row.cells == table.header:
            continue
        if not row.text(who):
            raise table.complaint(row, "it names no student; fill in the id")
        decision = _decision(table, row, columns, policy, max_score)
        rows.append(SheetRow(f"{path}, line {row.line}", row.text(who), decision))
    return rows, remarks


def _only_column(table: Table, names: tuple[str, ...]) -> int | None:
    found = [column for name in names if (column := table.column(name)) is not None]
    if len(found) > 1:
        headings = listing([f"`{table.header[column].strip()}`" for column in found])
        raise InputError(f"{table.path}: the columns {headings} mean the same; keep one")
    return found[0] if found else None


def _unknown_columns(table: Table) -> Iterator[str]:
    known = {*_WHO_KEYS, *_DECISION_KEYS, *map(heading_key, _FOR_STAFF_ALONE)}
    for column, heading in enumerate(table.header):
        key = heading_key(heading)
        if key in known or not any(row.text(column) for row in table.rows):
            continue
        if close := get_close_matches(key, _DECISION_KEYS, n=1, cutoff=0.75):
            raise InputError(
                f"{table.path} has the unknown column `{heading.strip()}`; did you mean "
                f"`{_DECISION_KEYS[close[0]]}`? To have it ignored, call it `notes`"
            )
        name = f"`{clip(heading.strip(), 40)}`" if key else column + 1
        yield f"{table.path}: column {name} is not one that the grader reads, and was ignored."


def _decision(
    table: Table,
    row: Row,
    columns: dict[str, int | None],
    policy: LatePolicy | None,
    max_score: float,
) -> Decision:
    cells = {name: row.text(column) for name, column in columns.items()}
    times: dict[str, str] = {}
    for name, read in (("extension", _extension), ("submitted", _moment)):
        if not cells[name]:
            continue
        if policy is None:
            raise table.complaint(
                row, f"`{name}` needs a due date; add a [late] table to assignment.toml"
            )
        try:
            times[name] = read(cells[name], policy).isoformat()
        except ValueError as error:
            raise table.complaint(row, f"in `{name}`, {error}") from None
    return Decision(
        times.get("extension"),
        times.get("submitted"),
        _score(table, row, columns["score"], max_score),
        cells["file"],
        " ".join(cells["reason"].split()),
        "\n".join(cells["comment"].splitlines()),
    )


def _score(table: Table, row: Row, column: int | None, max_score: float) -> float | None:
    if (text := row.text(column)).endswith("%"):
        try:
            score: float | None = round(parse_number(text[:-1]) * max_score / 100, 6)
        except ValueError as error:
            raise table.complaint(row, f"in `score`, {error}") from None
    else:
        score = table.number(row, column)
    if text.lstrip("'").startswith(("+", "-", "\u2212")):
        raise table.complaint(
            row, f"`score` is the final grade, so it cannot be `{text}`; write the total"
        )
    return score


def _moment(text: str, policy: LatePolicy) -> datetime:
    return parse_moment(text, policy.zone if policy.timezone else None)


def _extension(text: str, policy: LatePolicy) -> datetime:
    if duration := parse_duration(text):
        days, hours = duration
        same_time_of_day = policy.deadline.astimezone(policy.zone) + timedelta(days=days)
        return same_time_of_day.astimezone(timezone.utc) + timedelta(hours=hours)
    if len(text) < 4 and text.isdecimal():
        raise ValueError(f"`{text}` has no unit; write `{text} days`, `{text} hours` or a date")
    if (moment := _moment(text, policy)) < policy.deadline:
        due = moment_text(policy.deadline, policy.zone)
        raise ValueError(f"`{text}` is before the due date, {due}; correct or delete it")
    return moment
