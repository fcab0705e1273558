"""The class in memory, a row each, so that a save or a step never reads the whole class."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

from grader.core.files import digest_of
from grader.core.results import Flag, Student
from grader.course.decisions.facts import Facts, with_facts
from grader.course.decisions.keys import under
from grader.course.store.entries import Entries
from grader.course.store.flags import fingerprint
from grader.course.store.records import Record
from grader.desk.masking import ClassNames
from grader.pages.tally import folded

# Names of sets of students. A question's, a flag's and a rubric comment's follow a colon.
EVERYONE, UPLOADED, FLAGGED, SETTLED = "everyone", "uploaded", "flagged", "settled"
UNCONFIRMED = "unconfirmed"
UNMARKED, GROUP, HOLDS, CREDITED_BY = "unmarked:", "group:", "holds:", "credited by:"


def key_of(text: str) -> str:
    """For addresses, which must not give a hidden name away."""
    return digest_of(text)[:16]


@dataclass(frozen=True)
class Row:
    """`flags` and `settled` are by fingerprint. `sets` names each set that the student is in."""

    student: Student
    key: str
    status: str
    score: float | None
    code: float | None
    marks: dict[str, float | None]
    flags: dict[str, Flag]
    settled: dict[str, Flag]
    sets: frozenset[str]
    facts: Facts


def row_of(record: Record, entries: Entries) -> Row:
    entry, desk = entries.of(record), entries.desk(record.student.id)
    sets = {EVERYONE, *(GROUP + key_of(flag.group) for flag in entry.flags)}
    sets |= {HOLDS + item for items in under("rubric", desk).values() for item in items}
    sets |= {name for name, any_ in ((FLAGGED, entry.flags), (SETTLED, entry.settled)) if any_}
    if (
        any(flag.settles for flag in entry.flags)
        and set(entry.marking.pending) - entry.marking.marks.keys()
    ):
        sets.add(UNCONFIRMED)
    if entry.result is not record.result:
        sets.add(CREDITED_BY + desk["partner"])
    else:
        # While staff decide what to do about the code, the written part can be marked.
        undecided = entry.flags and entry.score is None and not record.is_absence
        if entry.marking.pending or undecided:
            marks = entry.marking.marks
            sets |= {UNMARKED + question for question in marks if marks[question].score is None}
        if entry.marking.pending or not record.is_absence:
            sets.add(UPLOADED)
    return Row(
        record.student,
        key_of(record.student.id),
        entry.result.status,
        entry.score,
        entry.result.score,
        {question: mark.score for question, mark in entry.marking.marks.items()},
        {fingerprint(flag, record.upload): flag for flag in entry.flags},
        {fingerprint(flag, record.upload): flag for flag in entry.settled},
        frozenset(sets),
        entries.facts(record),
    )


def settling(fingerprint: str, row: Row) -> dict[str, Any]:
    """The values that answer one of a student's open flags."""
    flag = row.flags[fingerprint]
    return with_facts(flag.settles or {f"settled/{fingerprint}": flag.cause}, row.facts)


class Order:
    def __init__(self, ids: Iterable[str]) -> None:
        self.ids = list(ids)
        self.places = {student_id: place for place, student_id in enumerate(self.ids)}

    def beyond(self, start: str | None, among: Container[str], step: int = 1) -> Iterator[str]:
        """The others in turn, going round the end."""
        count = len(self.ids)
        if start is None:
            places: Iterable[int] = range(count)
        elif step > 0:
            places = chain(range(self.places[start] + 1, count), range(self.places[start]))
        else:
            place = self.places[start]
            places = chain(range(place - 1, -1, -1), range(count - 1, place, -1))
        return (self.ids[place] for place in places if self.ids[place] in among)


class ClassIndex:
    """`shuffled` is the order while names are hidden, as the alphabet would give them away.
    It follows `numbered`: the keys of students in the order of their numbers, which never change.
    """

    def __init__(self, rows: Iterable[Row], numbered: Sequence[str]) -> None:
        self.rows: dict[str, Row] = {}
        self._sets: dict[str, set[str]] = defaultdict(set)
        for row in rows:
            self.put(row)
        self.ids = {row.key: student_id for student_id, row in self.rows.items()}
        self.numbered = [*numbered, *sorted(self.ids.keys() - set(numbered))]
        self.numbers = {key: number for number, key in enumerate(self.numbered, 1)}
        self.shuffled = Order(self.ids[key] for key in self.numbered if key in self.ids)
        self.names = ClassNames(row.student for row in self.rows.values())
        names = {i: folded(row.student.name or i) for i, row in self.rows.items()}
        self.by_name = Order(sorted(names, key=names.__getitem__))

    def put(self, row: Row) -> None:
        student_id = row.student.id
        earlier = self.rows[student_id].sets if student_id in self.rows else frozenset()
        self.rows[student_id] = row
        for name in earlier - row.sets:
            self._sets[name].discard(student_id)
        for name in row.sets - earlier:
            self._sets[name].add(student_id)

    def members(self, name: str) -> set[str]:
        """Another thread may change it, so copy it before going through it."""
        return self._sets.get(name, set())
