"""Reading a class list: an LMS's own export, or any table with a name or an identifier."""

from __future__ import annotations

import re
import unicodedata
from dataclasses import dataclass, field
from pathlib import Path

from grader.core.errors import InputError
from grader.core.tables import (
    Row,
    Table,
    has_heading,
    heading_key,
    read_table,
    refuse_overlong_rows,
)
from grader.lms import moodle_worksheet

_HEADINGS = {
    "id": ("id", "canvas user id", "canvas id", "user id", "participant"),
    "identifier": ("identifier", "roster identifier"),
    "sis_id": (
        *("sis user id", "sis id", "org defined id", "student id", "sid", "id number"),
        *("student number", "student no"),
    ),
    "login": ("sis login id", "login", "login id", "username", "netid"),
    "github": ("github username", "github login", "github"),
    "email": ("email", *moodle_worksheet.EMAIL),
    "name": ("full name", "name", "student", "student name", *moodle_worksheet.NAME),
    "first": ("first name", "given name", "forename"),
    "last": ("last name", "surname", "family name"),
}
_DETAILS = {
    "group": (*moodle_worksheet.GROUP, "group name", "team", "team name"),
    "role": ("role",),
    "submitted": moodle_worksheet.SUBMITTED_AT,
    "status": moodle_worksheet.STATUS,
}
_NOT_STUDENTS = {"pointspossible", "studenttest", "teststudent"}
_STAFF = re.compile(r"teacher|instructor|assistant|observer|designer|grader|reader|^ta(\b|enrol)")
_PARTICIPANT = re.compile(r"[^\d@]+\s(\d+)|Participant(\d+)")


@dataclass(frozen=True)
class Enrolled:
    """One row. `id` is the LMS's own number, if the roster is that LMS's."""

    id: str = ""
    name: str = ""
    email: str = ""
    sis_id: str = ""
    login: str = ""
    github: str = ""
    group: str = field(default="", compare=False)
    submitted_at: str | None = field(default=None, compare=False)
    late: bool | None = field(default=None, compare=False)
    line: int = 0

    @property
    def identifiers(self) -> list[str]:
        return list(filter(None, (self.id, self.sis_id, self.login, self.github, self.email)))


def read_roster(path: Path) -> list[Enrolled]:
    if not path.exists():
        raise InputError(f"the roster {path} does not exist")
    headings = [heading for names in _HEADINGS.values() for heading in names]
    wanted = "a column such as `id`, `name`, `email` or `username`"
    table = read_table(path, has_heading(*headings), wanted)
    refuse_overlong_rows(table)
    columns = {key: table.column(*names) for key, names in (_HEADINGS | _DETAILS).items()}
    times = *moodle_worksheet.GRADED_AT, *moodle_worksheet.SUBMITTED_AT
    is_worksheet = has_heading(*times)(table.header)
    if is_worksheet:
        columns |= {"id": table.column(*moodle_worksheet.IDENTIFIER), "identifier": None}
    people: dict[object, Enrolled] = {}
    for row in table.rows:
        cells = {key: _cell(table, row, column) for key, column in columns.items()}
        if is_worksheet:
            cells["id"] = moodle_worksheet.participant_number(cells["id"])
        person = _enrolled(cells, row.line, from_classroom=columns["github"] is not None)
        if _is_a_student(person, cells, table):
            # Someone in two sections is listed twice; two bare names may be two people.
            people.setdefault(
                (person.name, *person.identifiers) if person.identifiers else row, person
            )
    if not people:
        raise InputError(f"{path} lists no students; it needs a row for each below its header")
    return list(people.values())


def _cell(table: Table, row: Row, column: int | None) -> str:
    text = " ".join(unicodedata.normalize("NFC", row.text(column)).split())
    if re.fullmatch(r"\d[.,]\d+E\+\d+", text):
        raise table.complaint(
            row, f"a spreadsheet has rounded an identifier to `{text}`; use the original export"
        )
    text = re.sub(r"^(\d+)[.,]0+$", r"\1", text)
    # Each of these keeps a spreadsheet from dropping leading zeros.
    return re.sub(r"""^(?:#|'(?=[\d=+@-])|="(.*)"$)""", r"\1", text)


def _enrolled(cells: dict[str, str], line: int, *, from_classroom: bool) -> Enrolled:
    name = cells["name"]
    # Some tables put only the given name under `name`.
    if cells["last"] and cells["last"] not in name:
        name = f"{cells['first'] or name} {cells['last']}".strip()
    own_id, email, sis_id, identifier = (cells[k] for k in ("id", "email", "sis_id", "identifier"))
    if not from_classroom and (participant := _PARTICIPANT.fullmatch(identifier)):
        own_id = participant[1] or participant[2]
    elif "@" in identifier:
        email = email or identifier
    elif " " in identifier:
        name = identifier
    else:
        sis_id = sis_id or identifier
    time = moodle_worksheet.submission_time(cells["submitted"])
    is_late = cells["submitted"] not in ("", "-") and moodle_worksheet.says_late(cells["status"])
    return Enrolled(
        own_id,
        name or cells["first"],
        email,
        sis_id,
        cells["login"],
        cells["github"],
        cells["group"],
        time.isoformat() if time else None,
        is_late or None,
        line,
    )


def _is_a_student(person: Enrolled, cells: dict[str, str], table: Table) -> bool:
    if heading_key(person.name) in _NOT_STUDENTS or _STAFF.search(cells["role"].casefold()):
        return False
    # A table that was pasted together from two has its header twice.
    values = [person.name, *person.identifiers]
    return any(value and value not in table.header for value in values) and any(
        map(heading_key, values)
    )
