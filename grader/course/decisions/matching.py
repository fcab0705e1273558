"""Finding the student whom each row of the adjustments file means. Nobody is guessed."""

from __future__ import annotations

import re
import unicodedata
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from difflib import get_close_matches

from anyascii import anyascii

from grader.core.errors import InputError
from grader.core.results import Student
from grader.core.text import clip, listing
from grader.course.decisions.applying import Decision
from grader.course.decisions.facts import name_of
from grader.course.decisions.sheet import SheetRow


def match_rows(
    rows: Sequence[SheetRow], students: Mapping[str, Student]
) -> tuple[dict[str, SheetRow], list[str]]:
    """Each student's decisions, by id, and remarks on rows whose student has yet to appear."""
    directory = _Directory(students if rows else {})
    matched: dict[str, SheetRow] = {}
    remarks = []
    for row in rows:
        if (found := directory.find(row)) is not None:
            matched[found] = _merged(matched[found], row) if found in matched else row
            continue
        close = get_close_matches(row.who, students, n=1)
        unknown = f"{row.where}: no student here has the id `{clip(row.who, 80)}`"
        hint = f" (did you mean `{close[0]}`?)" if close else ""
        decision = row.decision
        if decision.score is not None or decision.file or decision.adjust or decision.marks:
            raise InputError(
                f"{unknown}{hint}; correct it or, for a student with no work in the download, "
                "give a --roster that lists them"
            )
        # An extension is usually granted before the work arrives.
        remarks.append(f"{unknown}{hint}. The row will apply once their work is graded.")
    return matched, remarks


class _Directory:
    def __init__(self, students: Mapping[str, Student]) -> None:
        self._students = students
        self._ids: dict[str, set[str]] = defaultdict(set)
        self._aliases: dict[str, set[str]] = defaultdict(set)
        self._groups: dict[str, set[str]] = defaultdict(set)
        for student in students.values():
            self._ids[_key(student.id)].add(student.id)
            for alias in _aliases(student):
                self._aliases[alias].add(student.id)
            for member in student.members:
                for alias in _aliases(member):
                    index = self._groups if len(student.members) > 1 else self._aliases
                    index[alias].add(student.id)

    def find(self, row: SheetRow) -> str | None:
        if row.who in self._students:
            return row.who
        key = _key(row.who)
        if not (key in self._ids or key in self._aliases or key in self._groups):
            key = name_key(row.who)
        found = sorted(self._ids.get(key) or self._aliases.get(key, set()))
        if len(found) > 1:
            choices = listing([f"`{each}`" for each in found[:5]], "or")
            raise InputError(f"{row.where}: `{row.who}` could be {choices}; write the exact id")
        if not found and (groups := self._groups.get(key)):
            raise InputError(
                f"{row.where}: `{row.who}` is in a group, which shares one grade; "
                f"to decide for all of it, write `{min(groups)}`"
            )
        return found[0] if found else None


def _aliases(student: Student) -> set[str]:
    names = student.id, student.sis_id, student.login, student.email, student.name
    return {_key(name) for name in names if name} | {name_key(student.name)} - {""}


def name_key(name: str) -> str:
    """The same for `Núñez, Ada` and `ada nunez`. One word alone is no full name."""
    words = re.findall(r"[a-z]+|\d+", anyascii(name).lower().replace("'", ""))
    return ", ".join(sorted(words)) if len(name.replace(",", " ").split()) > 1 else ""


def _key(text: str) -> str:
    """Undoes what a spreadsheet does to an id: 007 becomes 7, 7.0 or '007."""
    text = " ".join(unicodedata.normalize("NFKC", text).casefold().lstrip("'").split())
    digits = re.fullmatch(r"0*(\d+)(?:[.,]0+)?", text)
    return digits[1] if digits else text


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
    return replace(second if second.decision.file else first, decision=Decision.among(values))
