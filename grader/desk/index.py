"""The class in memory, a row each, so that a save or a step never reads the whole class."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from grader.core.files import digest_of
from grader.core.results import Flag, Student
from grader.course.decisions.facts import Facts, with_facts
from grader.course.decisions.ledger import under
from grader.course.store.entries import Entries
from grader.course.store.flags import fingerprint
from grader.course.store.records import Record
from grader.desk.masking import ClassNames
from grader.pages.dashboard import folded

# The names of sets of students. Those that end in a colon are completed by a question, the key of
# a group of flags, a rubric comment's id, and the id of the student who handed the work in.
EVERYONE, UPLOADED, FLAGGED, SETTLED = "everyone", "uploaded", "flagged", "settled"
UNCONFIRMED = "unconfirmed"
UNMARKED, GROUP, HAS_COMMENT, CREDITED_BY = "unmarked:", "group:", "has comment:", "credited by:"


def key_of(text: str) -> str:
    """What stands for an id in an address, which must not give a hidden name away."""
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
    sets |= {HAS_COMMENT + item for items in under("rubric", desk).values() for item in items}
    if entry.flags:
        sets.add(FLAGGED)
    if entry.settled:
        sets.add(SETTLED)
    marks = entry.marking.marks
    waits_for_more_than_marks = any(name not in marks for name in entry.marking.pending)
    if waits_for_more_than_marks and any(flag.settles for flag in entry.flags):
        sets.add(UNCONFIRMED)
    if entry.result is not record.result:  # The result is a partner's.
        sets.add(CREDITED_BY + desk["partner"])
    else:
        # While staff decide what to do about the code, the written part can be marked.
        undecided = entry.flags and entry.score is None and not record.is_absence
        if entry.marking.pending or undecided:
            sets |= {UNMARKED + question for question in marks if marks[question].score is None}
        if entry.marking.pending or not record.is_absence:
            sets.add(UPLOADED)
    return Row(
        record.student,
        key_of(record.student.id),
        entry.result.status,
        entry.score,
        entry.result.score,
        {question: mark.score for question, mark in marks.items()},
        {fingerprint(flag, record.upload): flag for flag in entry.flags},
        {fingerprint(flag, record.upload): flag for flag in entry.settled},
        frozenset(sets),
        entries.facts(record),
    )


def values_to_settle(fingerprint: str, row: Row) -> dict[str, Any]:
    """The ledger values that settle one of a student's open flags."""
    flag = row.flags[fingerprint]
    return with_facts(flag.settles or {f"settled/{fingerprint}": flag.cause}, row.facts)


class Order:
    def __init__(self, ids: Iterable[str]) -> None:
        self.ids = list(ids)
        self.places = {student_id: place for place, student_id in enumerate(self.ids)}

    def after(self, start: str | None, among: Container[str], step: int = 1) -> Iterator[str]:
        """The other students in turn, wrapping round at the end. A `step` of -1 goes backwards.
        With no `start`, everyone from the first on."""
        count = len(self.ids)
        places: Iterable[int] = range(count)
        if start is not None:
            places = ((self.places[start] + step * turn) % count for turn in range(1, count))
        return (self.ids[place] for place in places if self.ids[place] in among)


class ClassIndex:
    """
    numbered  the students' keys, in the order of the numbers that replace hidden names. A student's
              number never changes
    shuffled  that order, which is used while names are hidden, as the alphabet would give them away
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
        """Another thread may change the set, so copy it before going through it."""
        return self._sets.get(name, set())
