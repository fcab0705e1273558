"""The instructor's page: how the class did, what to teach again, and what needs a human."""

from __future__ import annotations

import json
import shlex
import statistics
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple
from urllib.parse import quote

from grader.core.results import Entry, Fault, Lesson, TaskResult
from grader.core.tasks import About
from grader.figures.pictures import picture_html
from grader.pages import phrases
from grader.pages.rendering import render_document
from grader.pages.view import FindingView, finding_view

_NO_GRADE = {"missing": "Nothing to grade", "error": "The grader failed"}
# For searching: letters that Unicode does not split into a letter and an accent, and apostrophes.
_FOLDS = {
    **dict(zip("łøđðħ\u0131", "loddhi", strict=True)),
    "ß": "ss",
    "æ": "ae",
    "œ": "oe",
    "þ": "th",
    **dict.fromkeys("'\u2018\u2019\u02bb\u02bc`", ""),
}


def render_dashboard(about: About, entries: Iterable[Entry], shared: Sequence[str] = ()) -> str:
    """`entries` is read once, and none of them is kept. `shared` has flags on the whole class."""
    tally = Tally()
    for entry in entries:
        tally.add(entry)
    scores = [row.score for row in tally.rows if row.score is not None]
    mistakes = sorted(tally.mistakes.values(), key=lambda each: (-each.students, each.name))
    concerns = [row for row in tally.rows if row.concerns]
    return render_document(
        "dashboard.html",
        "dashboard.css table.js",
        about=about,
        tally=tally,
        scored=len(scores),
        mean=statistics.fmean(scores) if scores else None,
        median=statistics.median(scores) if scores else None,
        histogram=histogram(scores, about.total),
        mistakes=mistakes,
        pictures={
            each.name: picture_html(each.example.picture)
            for each in mistakes
            if each.example and each.example.picture
        },
        concerns=sorted(concerns, key=lambda row: (row.status != "error", row.score is not None)),
        shared=shared,
        percent=percent,
        folds=json.dumps(_FOLDS),
        shell_word=shlex.quote,
        phrases=phrases,
    )


def histogram(scores: Sequence[float], max_score: float) -> list[int]:
    """How many scores lie in each tenth of the scale, and last how many are full marks."""
    counts = [0] * 11
    for score in scores:
        tenths = round(10 * score / max_score, 9) if max_score else 10
        counts[min(max(int(tenths), 0), 10)] += 1
    return counts


def percent(part: int, whole: int) -> int:
    """Never rounded to 0 or to 100, which would hide one student in a large class."""
    rounded = round(100 * part / whole)
    return min(max(rounded, 1), 99) if 0 < part < whole else rounded


def folded(text: str) -> str:
    """The text without case or accents, for searching. table.js does the same."""
    letters = unicodedata.normalize("NFKD", text).lower()
    return "".join(_FOLDS.get(c, c) for c in letters if not unicodedata.category(c).startswith("M"))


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
class MistakeTally:
    """`example` is the smallest counterexample that any student was shown for it."""

    name: str
    lesson: Lesson | None = None
    students: int = 0
    tasks: Counter[str] = field(default_factory=Counter)
    example: FindingView | None = None
    example_size: int = 0

    def consider(self, fault: Fault) -> None:
        self.lesson, size = self.lesson or fault.lesson, len(repr(fault.counterexample))
        if self.example is None or size < self.example_size:
            self.example, self.example_size = finding_view(fault.finding), size


@dataclass
class Tally:
    """What the page needs: counts, an example of each mistake, and a row for each student."""

    rows: list[Row] = field(default_factory=list)
    tasks: dict[str, TaskTally] = field(default_factory=dict)
    mistakes: dict[str, MistakeTally] = field(default_factory=dict)
    sandboxes: Counter[tuple[str, ...]] = field(default_factory=Counter)
    pending: Counter[str] = field(default_factory=Counter)
    absences: int = 0

    def add(self, entry: Entry) -> None:
        student, result = entry.student, entry.result
        for task in result.tasks:
            self.tasks.setdefault(task.name, TaskTally(task.max_score)).add(task)
            for name in _names(task):
                self.mistakes.setdefault(name, MistakeTally(name)).tasks[task.name] += 1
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
    names = task.diagnosis, *task.other_diagnoses
    return list(dict.fromkeys(filter(None, names)))


def _is_unnamed(task: TaskResult) -> bool:
    return task.state == "run" and not task.passed and not _names(task)


def _concerns(entry: Entry) -> tuple[str, ...]:
    """A submission with no result needs nobody once staff have given it a score."""
    result = entry.result
    is_reason_given = result.reason and not entry.unsaid_reason
    if result.status == "graded" or entry.score is not None or is_reason_given:
        return entry.attention
    status = _NO_GRADE[result.status]
    return (f"{status}: {result.reason}" if result.reason else status, *entry.attention)
