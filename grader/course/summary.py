"""The end of a `grader grade` run: writing the reports, and what to tell the user."""

from __future__ import annotations

import shlex
import statistics
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from grader.core.files import write_atomically
from grader.core.results import Student
from grader.core.tasks import About
from grader.core.text import clip, listing, number, plural, printable
from grader.course.publishing import DASHBOARD_FILE, GRADES_FILE, RunTotals, publish
from grader.course.store.folder import OutputFolder
from grader.pages.phrases import awaited

_MOVES_SHOWN = 30
_SENTENCES_SHOWN = 15
_NAMES_SHOWN = 5
_MOVES_FILE = "staff/moved.txt"


@dataclass
class RunCounts:
    """How many submissions a run graded, found unchanged, and failed on through its own fault."""

    graded: int = 0
    unchanged: int = 0
    failed: int = 0


@dataclass(frozen=True)
class RunOutcome:
    """What the command prints, and what decides its exit status.

    failed     how many submissions have no grade through the grader's fault
    staleness  the error to end with, if a report could not be brought up to date
    """

    summary: str
    failed: int
    staleness: str


def finish_run(folder: OutputFolder, counts: RunCounts, notes: Sequence[str]) -> RunOutcome:
    """Write every report. `folder` must be claimed."""
    totals, settings = publish(folder), folder.settings()
    if totals.moved:
        _save_moves(folder, totals)
    notes = list(notes)
    if totals.untimed and settings.late and settings.late.penalty_percent_per_day:
        notes.append(
            f"The download gives no time for {plural(totals.untimed, 'submission')}. Those get "
            "a late penalty only if the adjustments give a time, under `submitted`."
        )
    return RunOutcome(
        _summary(settings.about, folder.path, totals, counts, [*notes, *totals.notes]),
        max(counts.failed, totals.statuses["error"]),
        totals.staleness if totals.stale else "",
    )


def _save_moves(folder: OutputFolder, totals: RunTotals) -> None:
    path = folder.path / _MOVES_FILE
    with totals.unless_in_use():
        write_atomically(path, "\n".join([*_move_lines(totals), ""]), private=True)
    if path in totals.stale:  # The next run must find the same moves.
        published = folder.published()
        unmoved = {student.id: before for student, before, _ in totals.moved}
        folder.set_published(replace(published, scores=published.scores | unmoved))


def _summary(
    about: About, out: Path, totals: RunTotals, counts: RunCounts, notes: Sequence[str]
) -> str:
    kept = len(totals.scores) - counts.graded - counts.unchanged
    work = f"{counts.graded} graded now, {counts.unchanged} unchanged"
    if kept:
        work += f", {kept} kept from other downloads"
    students = plural(len(totals.scores) - totals.absences, "submission")
    if totals.absences:
        students += f" and {plural(totals.absences, 'absence')}"
    where = [
        f"Grades are in {out / GRADES_FILE}, and each student's page is in {out / 'feedback'}."
    ]
    if totals.pending or totals.attention or totals.shared:
        where.append(f"To mark, fix and settle in a browser: grader review {shlex.quote(str(out))}")
    where.append(f"Open {(out / DASHBOARD_FILE).resolve()}")
    parts = [
        [f"{about.title}: {students} ({work}).", *_figures(totals)],
        list(_moves(totals, out)),
        list(_attention(totals)),
        [f"Note: {note}" for note in notes],
        where,
    ]
    return printable("\n\n".join("\n".join(part) for part in parts if part))


def _move_lines(totals: RunTotals) -> list[str]:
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
        yield from (f"  {move}" for move in _move_lines(totals)[:_MOVES_SHOWN])
    if len(totals.moved) > _MOVES_SHOWN:
        yield f"  ... all are in {out / _MOVES_FILE}"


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
