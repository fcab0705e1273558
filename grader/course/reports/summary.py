"""What `grader grade` says when it is done."""

from __future__ import annotations

import shlex
import statistics
from collections.abc import Iterator, Sequence
from pathlib import Path

from grader.core.results import Student
from grader.core.tasks import About
from grader.core.text import clip, listing, number, plural, printable
from grader.course.reports.publishing import DASHBOARD_FILE, GRADES_FILE, RunTotals
from grader.pages.phrases import awaited

_MOVES_SHOWN = 30
_SENTENCES_SHOWN = 15
_NAMES_SHOWN = 5
MOVES_FILE = "staff/moved.txt"


def summary(
    about: About, out: Path, totals: RunTotals, graded: int, unchanged: int, remarks: Sequence[str]
) -> str:
    kept = len(totals.scores) - graded - unchanged
    work = f"{graded} graded now, {unchanged} unchanged"
    if kept:
        work += f", {kept} kept from other downloads"
    students = plural(len(totals.scores) - totals.absences, "submission")
    if totals.absences:
        students += f" and {plural(totals.absences, 'absence')}"
    review = f"To mark, mend and settle in a browser: grader review {shlex.quote(str(out))}"
    parts = [
        [f"{about.title}: {students} ({work}).", *_figures(totals)],
        list(_moves(totals, out)),
        list(_attention(totals)),
        [f"Note: {remark}" for remark in (*remarks, *totals.remarks)],
        [
            f"Grades are in {out / GRADES_FILE}, and each student's page is in {out / 'feedback'}.",
            *([review] if totals.pending or totals.attention or totals.shared else []),
            f"Open {(out / DASHBOARD_FILE).resolve()}",
        ],
    ]
    return printable("\n\n".join("\n".join(part) for part in parts if part))


def moves(totals: RunTotals) -> list[str]:
    return [
        f"{_named(student)}: {_grade(before)} -> {_grade(after)}"
        for student, before, after in totals.moved
    ]


def _figures(totals: RunTotals) -> Iterator[str]:
    if scores := sorted(score for score in totals.scores.values() if score is not None):
        figures = (statistics.median(scores), statistics.fmean(scores), scores[0], scores[-1])
        median, mean, lowest, highest = (number(round(figure, 2)) for figure in figures)
        yield f"Median {median}, mean {mean}, lowest {lowest}, highest {highest}."
    if missing := totals.statuses["missing"]:
        yield f"{missing} had nothing to grade."
    if totals.pending:
        waiting = [
            f"{awaited(name, quote='`')} ({count})" for name, count in totals.pending.items()
        ]
        yield f"Still to mark: {listing(waiting)}. Those students have no score until then."


def _moves(totals: RunTotals, out: Path) -> Iterator[str]:
    if totals.moved:
        yield f"{plural(len(totals.moved), 'grade')} moved:"
        yield from (f"  {move}" for move in moves(totals)[:_MOVES_SHOWN])
    if len(totals.moved) > _MOVES_SHOWN:
        yield f"  ... all are in {out / MOVES_FILE}"


def _attention(totals: RunTotals) -> Iterator[str]:
    if totals.attention or totals.shared:
        yield "Please look at:"
    yield from (f"  The class: {' '.join(sentence.split())}" for sentence in totals.shared)
    for sentence, students in list(totals.attention.items())[:_SENTENCES_SHOWN]:
        names = list(map(_named, students[:_NAMES_SHOWN]))
        if others := len(students[_NAMES_SHOWN:]):
            names.append(plural(others, "other"))
        yield f"  {listing(names)}: {clip(' '.join(sentence.split()), 600)}"
    if (more := len(totals.attention) - _SENTENCES_SHOWN) > 0:
        yield f"  ... and {more} more, on the page below"


def _named(student: Student) -> str:
    named = f"{student.name} ({student.id})" if student.name not in ("", student.id) else student.id
    return printable(clip(" ".join(named.split()), 80))


def _grade(score: float | None) -> str:
    return "no grade" if score is None else number(score)
