"""Reading a class list, and matching a download's submissions with its rows.

A roster is an LMS's own export, or any table with a name or an identifier. It adds details and
absences, and never changes an id. Whatever is in doubt stays unmatched, with a warning.
"""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from grader.core.errors import InputError
from grader.core.results import Student
from grader.core.tables import (
    Row,
    Table,
    has_heading,
    heading_key,
    read_table,
    refuse_overlong_rows,
)
from grader.core.text import listing
from grader.lms import moodle
from grader.lms.downloads import Upload
from grader.lms.people import Index, Key, roster_key
from grader.submission.reading import quoted

_HEADINGS = {
    "id": ("id", "canvas user id", "canvas id", "user id", "participant"),
    "identifier": ("identifier", "roster identifier"),
    "sis_id": (
        *("sis user id", "sis id", "org defined id", "student id", "sid", "id number"),
        *("student number", "student no"),
    ),
    "login": ("sis login id", "login", "login id", "username", "netid"),
    "github": ("github username", "github login", "github"),
    "email": ("email", *moodle.EMAIL),
    "name": ("full name", "name", "student", "student name", *moodle.NAME),
    "first": ("first name", "given name", "forename"),
    "last": ("last name", "surname", "family name"),
}
_DETAILS = {
    "group": (*moodle.GROUP, "group name", "team", "team name"),
    "role": ("role",),
    "submitted": moodle.SUBMITTED_AT,
    "status": moodle.STATUS,
}
_NOT_STUDENTS = {"pointspossible", "studenttest", "teststudent"}
_STAFF = re.compile(r"teacher|instructor|assistant|observer|designer|grader|reader|^ta(\b|enrol)")
_PARTICIPANT = re.compile(r"[^\d@]+\s(\d+)|Participant(\d+)")

# The LMSes whose ids are numbers, which a roster from elsewhere may hold with another meaning.
_NUMBERED = ("canvas", "moodle", "brightspace")
_KINDS = ("login", "sis_id", "id", "email", "github")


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

    @property
    def mailbox(self) -> str:
        return self.email.partition("@")[0]

    @property
    def account(self) -> str:
        return self.github or self.login


def read_roster(path: Path) -> list[Enrolled]:
    if not path.exists():
        raise InputError(f"the roster {path} does not exist")
    headings = [heading for names in _HEADINGS.values() for heading in names]
    wanted = "a column such as `id`, `name`, `email` or `username`"
    table = read_table(path, has_heading(*headings), wanted)
    refuse_overlong_rows(table)
    columns = {key: table.column(*names) for key, names in (_HEADINGS | _DETAILS).items()}
    times = *moodle.GRADED_AT, *moodle.SUBMITTED_AT
    is_worksheet = has_heading(*times)(table.header)
    if is_worksheet:
        columns |= {"id": table.column(*moodle.IDENTIFIER), "identifier": None}
    people: dict[object, Enrolled] = {}
    for row in table.rows:
        cells = {key: _cell(table, row, column) for key, column in columns.items()}
        if is_worksheet:
            cells["id"] = moodle.participant_number(cells["id"])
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
        raise table.problem(
            row, f"a spreadsheet has rounded an identifier to `{text}`; use the original export"
        )
    text = re.sub(r"^(\d+)[.,]0+$", r"\1", text)
    # Undo #007, '007 and ="007", which keep a spreadsheet from dropping leading zeros.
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
    time = moodle.submission_time(cells["submitted"])
    is_late = cells["submitted"] not in ("", "-") and moodle.says_late(cells["status"])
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
    values = [person.name, *person.identifiers]
    # A table that was pasted together from two has its header twice.
    repeats_header = all(value in table.header for value in values if value)
    return not repeats_header and any(map(heading_key, values))


class Enrolment:
    """Matches one download with a roster: by identifier first, and then by name."""

    def __init__(self, roster: Sequence[Enrolled]) -> None:
        self._roster = roster
        self._lists_accounts = any(person.github for person in roster)
        self._index = Index(roster, _keys)
        self._accounted_for: set[Enrolled] = set()
        self._kinds_matched: Counter[str] = Counter()
        # What comes before the login in a repository's name.
        self._prefix = ""
        self._lms = ""

    def complete(self, uploads: Sequence[Upload]) -> list[Student]:
        """Fills in each upload's student, and returns the students who have no upload."""
        self._lms = next((each.student.lms for each in uploads if each.student.lms), "")
        if anonymous := next((each for each in uploads if _is_anonymous(each.student)), None):
            anonymous.warnings.append("The download is anonymous, so the roster was not used.")
            return []
        students = [each.student for each in uploads]
        if prefixes := Counter(s.id.removesuffix(s.login) for s in students if s.login):
            self._prefix = prefixes.most_common(1)[0][0]
        unmatched = [each for each in uploads if not self._match_by_identifier(each)]
        found = [(each, self._named(each.student)) for each in unmatched]
        namesakes = Counter(person for _, people in found for person in people)
        for upload, people in found:
            self._match_by_name(upload, people, namesakes)
        return list(self._absentees({each.student.id for each in uploads}))

    def _match_by_identifier(self, upload: Upload) -> bool:
        """Returns False if the upload is still to be matched by name."""
        student = upload.student
        if student.members:
            members = [Upload(member) for member in student.members]
            for member in members:
                if not self._match_by_identifier(member):
                    upload.warnings.append(f"{quoted(member.student.id)} is not on the roster.")
            upload.student = replace(student, members=tuple(each.student for each in members))
            return True
        kind, people = self._identified(student)
        label = student.login if student.lms == "git" else student.name
        team = self._index.find(("group", _squashed(label or student.id)))
        if team and (student.lms in _NUMBERED or not people):
            self._accounted_for.update(team)
            in_team = tuple(self._student(person) for person in team)
            upload.student = replace(student, name=team[0].group, login="", members=in_team)
            return True
        if len(people) > 1:
            self._doubt(upload, people)
        elif people and student.lms in _NUMBERED and not _names_agree(student, people[0]):
            return self._match_despite_name(upload, people[0])
        elif people:
            self._kinds_matched[kind] += 1
            self._fill(upload, people[0], timed=kind == "id")
        return bool(people)

    def _identified(self, student: Student) -> tuple[str, list[Enrolled]]:
        """The kind of identifier that matches first, and the rows that match."""
        if student.lms in _NUMBERED:
            tries = [("id", student.id)]
        elif student.lms == "gradescope":
            tries = [("email", student.email), ("sis_id", student.sis_id), ("id", student.sis_id)]
        elif student.lms == "git" and self._lists_accounts:
            # An account may be spelled like a classmate's campus login.
            tries = [("github", student.login or student.id)]
        else:
            tries = [(kind, student.login or student.id) for kind in (*_KINDS, "mailbox")]
        keys = [(kind, roster_key(value)) for kind, value in tries]
        hits = [key for key in keys if self._index.find(key)]
        if not hits:
            return "", []
        if student.lms == "gradescope":
            hits = hits[:1]
        return hits[0][0], self._index.find(*hits)

    def _match_despite_name(self, upload: Upload, person: Enrolled) -> bool:
        """For an upload with this person's id and another name, which may be a group's. Canvas
        gives a group one member's id, and Moodle gives it a number of its own."""
        student = upload.student
        if self._named(student):
            return False
        upload.warnings.append(
            f"The roster's {student.id} is {quoted(person.name)}, not {quoted(student.name)}. "
            "If this is a group, give the roster a `group` column, so that each member is graded."
        )
        if student.lms == "canvas":
            self._accounted_for.add(person)
        return True

    def _named(self, student: Student) -> list[Enrolled]:
        """The rows with the student's name, no work yet, and no identifier that rules them out."""
        people = self._index.find(("name", _squashed(student.name or student.id)))
        ids_are_ours = student.lms in _NUMBERED and self._kinds_matched["id"]
        return [
            person
            for person in people
            if person not in self._accounted_for
            and not (ids_are_ours and person.id)
            and not (student.login and person.login and student.lms != "git")
            and not (student.sis_id and person.sis_id)
        ]

    def _match_by_name(
        self, upload: Upload, people: Sequence[Enrolled], namesakes: Counter[Enrolled]
    ) -> None:
        if not people:
            upload.warnings.append("Not on the roster.")
        elif len(people) > 1 or namesakes[people[0]] > 1:
            self._doubt(upload, people)
        else:
            self._kinds_matched["name"] += 1
            self._fill(upload, people[0])

    def _doubt(self, upload: Upload, people: Sequence[Enrolled]) -> None:
        self._accounted_for.update(people)
        lines = listing([str(person.line) for person in people[:10]], "or")
        upload.warnings.append(
            f"This could be the student on line {lines} of the roster, so check who it is and "
            f"whether a namesake handed in nothing. Put {quoted(upload.student.id)} in an `id` "
            "column of the right row to settle it."
        )

    def _fill(self, upload: Upload, person: Enrolled, *, timed: bool = False) -> None:
        self._accounted_for.add(person)
        student, listed = upload.student, self._student(person)
        # Canvas squeezes a name into one word, and Moodle may put a group's before it.
        keeps_name = student.name and student.lms not in ("canvas", "moodle")
        upload.student = replace(
            student,
            name=student.name if keeps_name else listed.name or student.name,
            email=student.email or listed.email,
            sis_id=student.sis_id or listed.sis_id,
            login=student.login or listed.login,
        )
        if timed and student.lms == "moodle":
            upload.student = replace(
                upload.student, submitted_at=person.submitted_at, late=person.late
            )

    def _student(self, person: Enrolled) -> Student:
        """A row as a student, with the id that their work is likeliest to have."""
        login = person.account if self._lms == "git" else person.login
        return Student(
            next(self._ids(person)), person.name, person.email, person.sis_id, login, self._lms
        )

    def _ids(self, person: Enrolled) -> Iterator[str]:
        """The ids that the person's work could have in this download, the likeliest first."""
        usual = [getattr(person, kind) for kind, _ in self._kinds_matched.most_common(1)]
        if not self._lms:
            first = usual
        elif self._lms == "blackboard":
            first = [person.login, *usual]
        elif self._lms == "gradescope":
            first = [person.email.lower()]
        elif self._lms == "git":
            first = [self._prefix + person.account] if person.account else []
        else:
            first = [person.id] if self._kinds_matched["id"] else []
        others = (person.sis_id, person.login, person.email, person.name, person.github)
        return filter(None, (*first, *others, f"roster line {person.line}"))

    def _absentees(self, taken: set[str]) -> Iterator[Student]:
        for person in self._roster:
            if person not in self._accounted_for:
                free = (each for each in self._ids(person) if each not in taken)
                student = replace(self._student(person), id=next(free, f"absent {person.line}"))
                taken.add(student.id)
                yield student


def _is_anonymous(student: Student) -> bool:
    return student.lms == "canvas" and student.id.startswith("anon_")


def _keys(person: Enrolled) -> Iterator[Key]:
    for kind in _KINDS:
        yield kind, roster_key(getattr(person, kind))
    for spelling in _spellings(person.name):
        yield "name", spelling
    yield "group", _squashed(person.group)
    yield "mailbox", roster_key(person.mailbox)


def _words(name: str) -> list[str]:
    """A name's words, without case or Latin accents. Other scripts keep their marks."""
    plain = re.sub("[\u0300-\u036f'’]", "", unicodedata.normalize("NFKD", name)).casefold()
    return "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in plain).split()


def _squashed(name: str) -> str:
    return "".join(_words(name))


def _spellings(name: str) -> set[str]:
    """The name as one word, with the family name first or last."""
    words = _words(name)[:12]
    return {"".join(words[cut:] + words[:cut]) for cut in range(len(words))}


def _names_agree(student: Student, person: Enrolled) -> bool:
    ours, theirs = _words(student.name), _words(person.name)
    if not ours or not theirs or _squashed(student.name) in _spellings(person.name):
        return True
    if student.lms == "canvas":
        return any(len(word) > 2 and word in "".join(ours) for word in theirs)
    return not set(ours).isdisjoint(theirs)
