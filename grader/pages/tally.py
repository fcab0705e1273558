"""What the dashboard knows of a class: counts, one example per mistake, one row per student."""

from __future__ import annotations

import unicodedata
from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple
from urllib.parse import quote

from grader.core.results import Entry, Fault, Finding, Lesson, TaskResult

_NO_GRADE = {"missing": "Nothing to grade", "error": "The grader failed"}
# Letters that are no plain letter with an accent, and marks that people type in several ways.
FOLDS = {
    **dict(zip("łøđðħ\u0131", "loddhi", strict=True)),
    "ß": "ss",
    "æ": "ae",
    "œ": "oe",
    "þ": "th",
    **dict.fromkeys("'\u2018\u2019\u02bb\u02bc`", ""),
}


def folded(text: str) -> str:
    """For searching. table.js does the same."""
    letters = unicodedata.normalize("NFKD", text).lower()
    return "".join(FOLDS.get(c, c) for c in letters if not unicodedata.category(c).startswith("M"))


class Row(NamedTuple):
    """`concerns` are what a human should look at. `unnamed` are the tasks that failed with no
    named mistake."""

    id: str
    name: str
    also_known_as: str
    link: str
    status: str
    score: float | None
    adjustment: float | None
    tasks: dict[str, float]
    mistakes: tuple[str, ...]
    concerns: tuple[str, ...]
    unnamed: tuple[str, ...]
    pending: bool


@dataclass
class TaskTally:
    """`judged` and `passes` count students, by (family, criterion), among those whose code ran."""

    max_score: float
    students: int = 0
    passed: int = 0
    not_run: int = 0
    unnamed: int = 0
    points: float = 0
    judged: Counter[tuple[str, str]] = field(default_factory=Counter)
    passes: Counter[tuple[str, str]] = field(default_factory=Counter)

    def add(self, task: TaskResult) -> None:
        self.students += 1
        self.points += task.score
        self.passed += task.passed
        self.not_run += task.state != "run"
        self.unnamed += _is_unnamed(task)
        for criterion, score in task.criteria.items():
            for family, passed in score.families.items():
                self.judged[family, criterion] += 1
                self.passes[family, criterion] += passed

    @property
    def criteria(self) -> list[str]:
        return list(dict.fromkeys(criterion for _, criterion in self.judged))

    @property
    def families(self) -> list[str]:
        """The hardest first."""
        lowest: dict[str, float] = {}
        for key, judged in self.judged.items():
            lowest[key[0]] = min(lowest.get(key[0], 1), self.passes[key] / judged)
        return sorted(lowest, key=lowest.__getitem__)


@dataclass
class Mistake:
    """`example` is the smallest counterexample that any student was shown for it."""

    name: str
    lesson: Lesson | None = None
    students: int = 0
    tasks: Counter[str] = field(default_factory=Counter)
    example: Finding | None = None
    example_size: int = 0

    def consider(self, fault: Fault) -> None:
        self.lesson, size = self.lesson or fault.lesson, len(repr(fault.counterexample))
        if self.example is None or size < self.example_size:
            self.example, self.example_size = fault.finding, size


@dataclass
class Tally:
    rows: list[Row] = field(default_factory=list)
    tasks: dict[str, TaskTally] = field(default_factory=dict)
    mistakes: dict[str, Mistake] = field(default_factory=dict)
    sandboxes: Counter[tuple[str, ...]] = field(default_factory=Counter)
    pending: Counter[str] = field(default_factory=Counter)
    absences: int = 0

    def add(self, entry: Entry) -> None:
        student, result = entry.student, entry.result
        for task in result.tasks:
            self.tasks.setdefault(task.name, TaskTally(task.max_score)).add(task)
            for name in _names(task):
                self.mistakes.setdefault(name, Mistake(name)).tasks[task.name] += 1
            for fault in task.faults:
                if fault.diagnosis:
                    self.mistakes[fault.diagnosis].consider(fault)
        named = tuple(dict.fromkeys(name for task in result.tasks for name in _names(task)))
        for name in named:
            self.mistakes[name].students += 1
        if result.status == "graded":
            self.sandboxes[result.sandbox] += 1
        self.absences += entry.absent
        self.pending.update(entry.marking.pending)
        marks = {q: mark.score for q, mark in entry.marking.marks.items() if mark.score is not None}
        aliases = [student.email, student.login, student.sis_id]
        aliases += [word for member in student.members for word in (member.name, member.id)]
        self.rows.append(
            Row(
                student.id,
                student.name,
                " ".join(filter(None, aliases)),
                quote(entry.feedback, errors="replace"),
                result.status,
                entry.score,
                entry.adjustment.points if entry.adjustment else None,
                {task.name: task.score for task in result.tasks} | marks,
                named,
                _concerns(entry),
                tuple(task.name for task in result.tasks if _is_unnamed(task)),
                bool(entry.marking.pending),
            )
        )


def _names(task: TaskResult) -> list[str]:
    names = task.diagnosis, *task.other_diagnoses, *(each.diagnosis for each in task.other_faults)
    return list(dict.fromkeys(filter(None, names)))


def _is_unnamed(task: TaskResult) -> bool:
    return task.state == "run" and not task.passed and not _names(task)


def _concerns(entry: Entry) -> tuple[str, ...]:
    """A submission with no result needs nobody once staff have given it a score."""
    result = entry.result
    said = result.reason and not entry.unsaid_reason
    if result.status == "graded" or entry.score is not None or said:
        return entry.attention
    return (": ".join(filter(None, (_NO_GRADE[result.status], result.reason))), *entry.attention)
