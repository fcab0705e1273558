"""Moodle: its download of work, its grading worksheet, and its zip of feedback.

A file is named like `Ada Núñez_731_assignsubmission_file/search.py`, or with `_` in place of the
slash. The number is a participant's in this one assignment, or a group's. The worksheet is for one
assignment too, and serves both as a roster and as a gradebook.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from grader.core.errors import InputError
from grader.core.results import Entry, Student
from grader.core.tables import has_heading, read_table
from grader.lms.downloads import Clues, Upload, local_time
from grader.lms.exporting import ABSENT, Summary, file_name
from grader.lms.feedback import File, Graded, read_page, write_zip
from grader.lms.gradebooks import Gradebook, GradeColumn, positions
from grader.lms.matching import Person, label, match
from grader.submission.items import Item

_ENTRY = re.compile(
    r"(?P<name>.*?)(?:_(?P<number>\d+)|_)?_assignsubmission_(?P<plugin>[a-z0-9]+)_?(?P<file>.*)",
    re.ASCII | re.DOTALL,
)

# The worksheet's words in English, German, French, Spanish, Portuguese and Italian.
IDENTIFIER = ("Identifier", "Identifiant", "Identificador", "Identificativo", "ID")
NAME = (
    *("Full name", "Vollständiger Name", "Nom complet", "Nombre completo", "Nome completo"),
    "Nome",
)
EMAIL = (
    *("Email address", "E-Mail-Adresse", "Adresse de courriel", "Dirección de correo"),
    *("E-mail", "Endereço de email", "Indirizzo email"),
)
STATUS = ("Status", "Statut", "Estado", "Stato")
GROUP = ("Group", "Gruppe", "Groupe", "Grupo", "Gruppo")
_GRADE = ("Grade", "Bewertung", "Note", "Calificación", "Avaliação", "Nota", "Valutazione")
_MAXIMUM = (
    *("Maximum grade", "Bestwertung", "Note maximale", "Calificación máxima", "Nota máxima"),
    "Valutazione massima",
)
_CHANGEABLE = (
    *("Grade can be changed", "Bewertung kann geändert werden", "La note peut être modifiée"),
    *("La calificación puede ser cambiada", "A nota pode ser alterada"),
    "La valutazione può essere cambiata",
)
GRADED_AT = (
    *("Last modified (grade)", "Zuletzt geändert (Bewertung)", "Dernière modification (note)"),
    *("Última modificación (calificación)", "Última atualização (avaliação)"),
    *("Última modificação (nota)", "Ultima modifica (valutazione)"),
)
SUBMITTED_AT = (
    *("Last modified (submission)", "Zuletzt geändert (Abgabe)"),
    *("Dernière modification (travail remis)", "Última modificación (entrega)"),
    *("Última atualização (submissão)", "Última modificação (envio)"),
    "Ultima modifica (consegna)",
)
_NO = ("no", "nein", "non", "não")

_LATE = re.compile(
    r"\d.* (late|später|zu spät|después|de retraso|atrasado|in ritardo)\b|en retard de \d",
    re.IGNORECASE,
)
# How each month's name starts.
_MONTHS = (
    *("jan|jän|ene|gen", "feb|fév|fev", "mar|mär", "apr|avr|abr", "may|mai|mag", "jun|juin|giu"),
    *("jul|juil|lug", "aug|aoû|ago", "sep|set", "oct|okt|out|ott", "nov", "dec|dez|déc|dic"),
)
# As in "Montag, 2. März 2026, 21:05" and "lunes, 2 de marzo de 2026, 21:05".
_DAY_FIRST = re.compile(
    r"\D*(?P<day>\d\d?)\.? (?:de )?(?P<month>[^\W\d]+)\.? (?:de )?(?P<year>\d{4})\D+(?P<clock>.+)"
)

_HOW_TO_UPLOAD_FEEDBACK = (
    "In Moodle, open the assignment's submissions and choose “Upload multiple feedback files in "
    "a zip”. It lists who gets each file before you confirm."
)
_SHARED_NUMBER = "Check who Moodle lists for these before you confirm"


def uploads(top: Sequence[Item], clues: Clues) -> list[Upload]:
    found: dict[tuple[str, str], Upload] = {}
    for item in top:
        if not (entry := _ENTRY.fullmatch(item.name)):
            continue
        # The default group has no number.
        name, number = entry["name"], entry["number"] or entry["name"] or "Default group"
        upload = found.setdefault((number, name), Upload(Student(number, name, lms="moodle")))
        upload.entries.append(item.name)
        if item.kind == "folder" and not entry["file"] and entry["plugin"] == "file":
            upload.folders.append(item)
        else:
            upload.items.append(item.named(entry["file"] or entry["plugin"]))
    names = {upload.student.name for upload in found.values()}
    # Blind marking gives everyone one word, in the course's language, for a name.
    if names == {"Participant"} or (len(names) == 1 and len(found) > 2):
        for upload in found.values():
            upload.student = replace(upload.student, name="")
    return list(found.values())


def _is_header(cells: Sequence[str]) -> bool:
    return has_heading(*IDENTIFIER)(cells) and has_heading(*_GRADE)(cells)


def participant_number(identifier: str) -> str:
    """731, from `Participant 731` in any language."""
    found = re.fullmatch(r"\D*(\d+)", identifier)
    return found[1] if found else ""


def says_late(status: str) -> bool:
    return bool(_LATE.search(status))


def submission_time(text: str) -> datetime | None:
    """A time in the worksheet, or None if it cannot be read beyond doubt."""
    if found := _DAY_FIRST.fullmatch(text):
        for month, starts in enumerate(_MONTHS, 1):
            if re.match(starts, found["month"], re.IGNORECASE):
                return local_time(f"{found['year']}-{month}-{found['day']} {found['clock']}")
    return local_time(text)


def read_gradebook(path: Path) -> Gradebook:
    wanted = (
        "the columns `Identifier` and `Grade`, as the assignment's “Download grading worksheet” "
        "has (if yours is in another language, switch Moodle to English for both transfers)"
    )
    table = read_table(path, _is_header, wanted)
    ids = positions(table, moodle=IDENTIFIER, sis=["ID number"], login=["Username"], email=EMAIL)
    names = list(positions(table, name=NAME).values())
    at = positions(table, grade=_GRADE, maximum=_MAXIMUM, open=_CHANGEABLE, modified=GRADED_AT)
    if "modified" not in at:
        raise InputError(
            f"{path} has no column `Last modified (grade)`, without which Moodle refuses an "
            "upload; download the worksheet again"
        )
    rows = [row for row in table.rows if participant_number(row.text(ids["moodle"]))]
    maximum = next(filter(None, (row.text(at.get("maximum")) for row in rows)), "")
    unusable = ""
    if "maximum" not in at and table.column("Scale") is not None:
        unusable = "is on a scale; set the assignment's grade type to Point"
    return Gradebook(
        table,
        rows,
        names,
        ids,
        # Without `Feedback comments`, an upload leaves the comments in Moodle as they are.
        [*names, *ids.values(), at["modified"]],
        [GradeColumn(at["grade"], table.header[at["grade"]].strip(), maximum, "", unusable)],
        "In Moodle, open the assignment's submissions and choose “Upload grading worksheet”.",
        identifier=lambda kind, cell: participant_number(cell) if kind == "moodle" else cell,
        locked=lambda row: row.text(at.get("open")).casefold() in _NO,
        over_maximum="Moodle skips them",
    )


def write_feedback(
    graded: Graded, out: Path, worksheet: Gradebook | None = None, id_column: str | None = None
) -> Summary:
    """Where students hand in as groups, a folder's number is a group's in newer versions of Moodle
    and a participant's in older ones. The download shows which, so its number is given back."""
    people = list(worksheet.people(id_column)) if worksheet else []
    teams = any(e.student.members and e.student.lms == "moodle" for e in graded.entries)
    # A worksheet has this column only where students hand in as groups.
    if worksheet and worksheet.table.column(*GROUP) is not None:
        teams = True
    return write_zip(graded, _feedback_files(graded, people, teams), out, _HOW_TO_UPLOAD_FEEDBACK)


def _feedback_files(graded: Graded, worksheet: Sequence[Person], teams: bool) -> Iterator[File]:
    matching = match(graded.entries, worksheet)
    graded.summary.sentences += matching.notes
    numbered = {person.ids["moodle"]: person for person in worksheet}
    given: dict[int, list[Person]] = {}
    for person, entry in matching.matched.items():
        given.setdefault(id(entry), []).append(person)
    for entry in graded.scored():
        student, people = entry.student, given.get(id(entry), [])
        if student.lms == "moodle" and student.id in graded.uploads:
            holder = numbered.get(student.id)
            stranger = holder if holder not in people else None
            if not student.id.isdecimal():
                graded.leave_out(entry, "Moodle takes no feedback files for its default group")
            elif stranger and not teams:
                graded.leave_out(entry, f"on the worksheet, that number is {stranger}")
            else:
                if holder and (stranger or student.members):
                    line = f"{label(student)}: an older Moodle would give this page to {holder}"
                    graded.summary.add(_SHARED_NUMBER, line)
                yield _feedback_file(graded, entry, student.name, student.id)
        elif teams:
            graded.leave_out(entry, "is not in Moodle's download, which alone has a group's number")
        elif not worksheet:
            graded.leave_out(entry, "is not in Moodle's download; give --gradebook the worksheet")
        elif not people:
            graded.leave_out(entry, "matches no one row of the worksheet")
        else:
            for person in people:
                yield _feedback_file(graded, entry, person.name, person.ids["moodle"])
    if worksheet and not teams:
        graded.summary.add(ABSENT, *matching.absent)


def _feedback_file(graded: Graded, entry: Entry, name: str, number: str) -> File:
    # Moodle takes whatever follows the first underscore for the number.
    name = file_name(name or "Participant").replace("_", " ").lstrip(".~ ") or "Participant"
    return f"{name}_{number}_assignsubmission_file_/feedback.html", read_page(graded.results, entry)
