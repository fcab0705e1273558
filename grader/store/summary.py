"""What `grader grade` says when it is done."""

from __future__ import annotations

import statistics
from collections.abc import Iterator, Sequence
from pathlib import Path

from grader.results import Student
from grader.store.reports import DASHBOARD_FILE, GRADES_FILE, Tally
from grader.suite import About
from grader.text import clip, listing, number, plural, printable

_MOVES_SHOWN = 30
_SENTENCES_SHOWN = 15
_NAMES_SHOWN = 5
MOVES_FILE = "staff/moved.txt"


def summary(
    about: About, out: Path, tally: Tally, graded: int, unchanged: int, remarks: Sequence[str]
) -> str:
    kept = len(tally.scores) - graded - unchanged
    work = f"{graded} graded now, {unchanged} unchanged"
    if kept:
        work += f", {kept} kept from other downloads"
    parts = [
        [f"{about.title}: {plural(len(tally.scores), 'submission')} ({work}).", *_figures(tally)],
        list(_moves(tally, out)),
        list(_attention(tally)),
        [f"Note: {remark}" for remark in (*remarks, *tally.remarks)],
        [
            f"Grades are in {out / GRADES_FILE}, and each student's page is in {out / 'feedback'}.",
            f"Open {(out / DASHBOARD_FILE).resolve()}",
        ],
    ]
    return printable("\n\n".join("\n".join(part) for part in parts if part))


def moves(tally: Tally) -> list[str]:
    return [
        f"{_named(student)}: {_grade(before)} -> {_grade(after)}"
        for student, before, after in tally.moved
    ]


def _figures(tally: Tally) -> Iterator[str]:
    if scores := sorted(score for score in tally.scores.values() if score is not None):
        figures = (statistics.median(scores), statistics.fmean(scores), scores[0], scores[-1])
        median, mean, lowest, highest = (number(round(figure, 2)) for figure in figures)
        yield f"Median {median}, mean {mean}, lowest {lowest}, highest {highest}."
    if missing := tally.statuses["missing"]:
        yield f"{missing} had nothing to grade."


def _moves(tally: Tally, out: Path) -> Iterator[str]:
    if tally.moved:
        yield f"{plural(len(tally.moved), 'grade')} moved:"
        yield from (f"  {move}" for move in moves(tally)[:_MOVES_SHOWN])
    if len(tally.moved) > _MOVES_SHOWN:
        yield f"  ... all are in {out / MOVES_FILE}"


def _attention(tally: Tally) -> Iterator[str]:
    if tally.attention:
        yield "Please look at:"
    for sentence, students in list(tally.attention.items())[:_SENTENCES_SHOWN]:
        names = list(map(_named, students[:_NAMES_SHOWN]))
        if others := len(students[_NAMES_SHOWN:]):
            names.append(plural(others, "other"))
        yield f"  {listing(names)}: {clip(' '.join(sentence.split()), 400)}"
    if (more := len(tally.attention) - _SENTENCES_SHOWN) > 0:
        yield f"  ... and {more} more, on the page below"


def _named(student: Student) -> str:
    named = f"{student.name} ({student.id})" if student.name not in ("", student.id) else student.id
    return printable(clip(" ".join(named.split()), 80))


def _grade(score: float | None) -> str:
    return "no grade" if score is None else number(score)
