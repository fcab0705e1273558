"""Writing results.json, grades.csv, the dashboard and the pages from the records."""

from __future__ import annotations

import contextlib
import json
import os
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import BinaryIO

from grader.core.errors import InputError
from grader.core.faults import fault_log
from grader.core.files import (
    InUse,
    digest_of,
    patiently,
    remove,
    replacing,
    restrict_to_owner,
    write_atomically,
)
from grader.core.results import FORMAT, Entry, Student, json_default
from grader.core.tables import Dialect
from grader.core.text import listing, number, plural, printable, spreadsheet_text
from grader.course.decisions.ledger import CLASS, Values
from grader.course.store.entries import Entries
from grader.course.store.folder import OutputFolder
from grader.course.store.records import BEHIND, Published, RunSettings
from grader.pages.page import entry_page
from grader.pages.phrases import unmarked

DASHBOARD_FILE = "index.html"
RESULTS_FILE = "results.json"
GRADES_FILE = "grades.csv"
FAULTS_FILE = "staff/faults.log"

_WAIT_SECONDS = 120
_FILES_NAMED = 5
_FIRST_COLUMNS = ("id", "name", "email", "status", "score", "max_score", "raw_score", "adjustment")
_LAST_COLUMNS = ("submitted_at", "attention", "feedback")


@dataclass
class RunTotals:
    """What the closing summary needs to know of the reports.

    moved      (student, earlier grade, new grade), since the reports were last written
    attention  each sentence for staff, with the students whom it concerns
    shared     each sentence about the class as a whole
    pending    for each question or other decision, how many grades wait for it
    untimed    how many have no time in the download or the adjustments, and so might be late
    stale      the reports that another program kept from being brought up to date
    """

    statuses: Counter[str] = field(default_factory=Counter)
    scores: dict[str, float | None] = field(default_factory=dict)
    moved: list[tuple[Student, float | None, float | None]] = field(default_factory=list)
    attention: dict[str, list[Student]] = field(default_factory=dict)
    shared: list[str] = field(default_factory=list)
    pending: Counter[str] = field(default_factory=Counter)
    absences: int = 0
    untimed: int = 0
    notes: list[str] = field(default_factory=list)
    stale: list[Path] = field(default_factory=list)

    @contextlib.contextmanager
    def unless_in_use(self) -> Iterator[None]:
        """One report that is held open must not keep back the others."""
        try:
            yield
        except InUse as error:
            self.stale.append(Path(error.filename))

    @property
    def staleness(self) -> str:
        names = list(map(str, self.stale[:_FILES_NAMED]))
        if others := len(self.stale[_FILES_NAMED:]):
            names.append(plural(others, "other file"))
        verb, them = ("are", "them") if len(names) > 1 else ("is", "it")
        return (
            f"{listing(names)} {verb} out of date, being open in another program or read-only. "
            f"Every grade is saved: close {them} there, and run the same command again."
        )

    def add(self, entry: Entry, earlier: Published, decided: Values) -> None:
        student, result = entry.student, entry.result
        self.statuses[result.status] += 1
        if entry.absent:
            self.absences += 1
        self.scores[student.id] = entry.score
        if (before := earlier.scores.get(student.id, entry.score)) != entry.score:
            self.moved.append((student, before, entry.score))
        sentences = entry.attention
        if entry.score is None and entry.unsaid_reason:
            sentences = (f"No grade ({result.status}): {result.reason}", *sentences)
        for sentence in sentences:
            self.attention.setdefault(sentence, []).append(student)
        self.pending.update(entry.marking.pending)
        timing = student.submitted_at, student.late, decided.get("submitted"), decided.get("score")
        if result.status == "graded" and all(each is None for each in timing):
            self.untimed += 1


def finished_settings(folder: OutputFolder) -> RunSettings:
    settings = folder.settings()
    if not settings.finished:
        raise InputError(
            f"grading into {folder.path} has not finished, so some grades are missing or old; "
            "wait for it, or run the same `grader grade` command again"
        )
    return settings


def entries(folder: OutputFolder) -> Iterator[Entry]:
    """What every report and export is made from. It needs nothing outside the folder."""
    return map(Entries(folder, finished_settings(folder)).of, folder.records())


def catch_up(folder: OutputFolder, wait_seconds: float = _WAIT_SECONDS) -> list[str]:
    """Write the reports again if the desk has decided something since. Returns any notes.
    The pages, which may be about to go to students, are then certain to be current."""
    folder.open_ledger(folder.settings())
    if folder.published().action == folder.ledger.latest():
        return []
    with folder.claim(finished_settings(folder).about, wait_seconds):
        finished_settings(folder)
        totals = publish(folder)
    if any(path.parent == folder.feedback for path in totals.stale):
        raise InputError(totals.staleness.removesuffix("."))
    return [*totals.notes, totals.staleness] if totals.stale else totals.notes


def publish(folder: OutputFolder) -> RunTotals:
    """Bring every report up to date, reading each record once. `folder` must be claimed."""
    from grader.pages.dashboard import render_dashboard

    settings, earlier = folder.settings(), folder.published()
    made = Entries(folder, settings)
    totals = RunTotals(shared=[flag.sentence for flag in made.class_flags()])
    table, faults, uploads = _GradeTable(), [], set[str]()

    def reported(results: BinaryIO) -> Iterator[Entry]:
        for record in folder.records():
            entry, student_id = made.of(record), record.student.id
            uploads.update(record.files.values(), *(each.files.values() for each in record.history))
            line = result_line(entry)
            with totals.unless_in_use():
                refresh_page(folder.path, settings, entry, line)
            results.write(f"{',' if totals.scores else ''}\n{line}".encode())
            table.add(entry)
            totals.add(
                entry, earlier, made.filed(student_id).values() | dict(made.desk(student_id))
            )
            for log in (fault_log(record.result), record.setback.log if record.setback else ""):
                if log:
                    faults.append(f"== {printable(student_id)}\n{log}\n")
            yield entry

    with totals.unless_in_use(), replacing(folder.path / RESULTS_FILE, private=True) as results:
        results.write(_results_opening(settings, totals.shared))
        dashboard = render_dashboard(settings.about, reported(results), totals.shared)
        results.write(b"\n]}\n")
    with totals.unless_in_use():
        write_atomically(folder.path / DASHBOARD_FILE, dashboard, private=True)
    with totals.unless_in_use():
        if faults:
            write_atomically(folder.path / FAULTS_FILE, "\n".join(faults), private=True)
        else:
            remove(folder.path / FAULTS_FILE)
    scores, grades_digest = dict(totals.scores), earlier.table
    for gone in sorted(earlier.scores.keys() - totals.scores.keys()):
        with totals.unless_in_use():
            remove(folder.page(gone))
        if folder.page(gone) in totals.stale:
            scores[gone] = earlier.scores[gone]  # So that the next run tries again.
        if earlier.scores[gone] is not None:
            totals.notes.append(
                f"`{gone}` had a grade, but is no longer listed: its record is gone."
            )
    totals.notes += [
        f"The desk has decisions for `{each}`, who is no longer listed."
        for each in sorted(made.decided.keys() - totals.scores.keys() - {CLASS})
        if any(not key.startswith(("settled/", "added")) for key in made.decided[each])
    ]
    # A damaged record counts as an error, and its files would be taken for unused.
    if not totals.statuses["error"]:
        with contextlib.suppress(PermissionError):
            folder.uploads.discard_all_but(uploads)
    with totals.unless_in_use():
        grades, path = table.render(), folder.path / GRADES_FILE
        ours = earlier.table, digest_of(grades)
        patiently(lambda: totals.notes.extend(_set_aside_if_edited(path, ours)), path)
        write_atomically(path, grades, private=True)
        grades_digest = digest_of(grades)
    if not settings.finished:
        folder.save_settings(replace(settings, finished=True))
    action = BEHIND if totals.stale else made.action
    folder.set_published(Published(scores, grades_digest, action, made.action))
    return totals


def _results_opening(settings: RunSettings, attention: list[str]) -> bytes:
    about = settings.about
    head = {"format": FORMAT, "assignment": about.name, "max_score": about.total}
    return f'{json.dumps(head | {"attention": attention})[:-1]}, "submissions": ['.encode()


def _set_aside_if_edited(path: Path, ours: tuple[str, str]) -> list[str]:
    """An instructor who typed into grades.csv must not lose that work to a regrade."""
    if not path.is_file() or (digest := digest_of(path.read_bytes())) in ours:
        return []
    kept = path.replace(path.with_name(f"grades-edited-{digest[:6]}.csv"))
    restrict_to_owner(kept)
    return [
        f"{path} had been edited, and that version is now {kept.name}. "
        "To change a grade for good, use `grader review` or an adjustments file."
    ]


def result_line(entry: Entry) -> str:
    """The entry as results.json gives it."""
    fields = vars(entry.student) | vars(entry.result) | vars(entry.marking)
    del fields["staff"], fields["concerns"]
    fields |= {
        "score": entry.score,
        "max_score": entry.max_score,
        "raw_score": entry.result.score,
        "adjustment": entry.adjustment,
        "feedback": entry.feedback,
        "attention": entry.attention,
    }
    return json.dumps(fields, default=json_default, check_circular=False)


def refresh_page(folder: Path, settings: RunSettings, entry: Entry, line: str) -> None:
    """Write a student's page, unless it is current. `line` is the entry's `result_line`.

    A page ends with a digest of what it was made from, so a stale or truncated one is noticed.
    """
    # What is for staff alone comes last in the line, and is not on the page.
    shown = line.rpartition(', "attention": ')[0]
    digest = digest_of(f"{settings.about}{settings.basis.grader}{shown}".encode(errors="replace"))
    stamp = f"\n<!-- {digest[:24]} -->\n"
    path = folder / entry.feedback
    if not _ends_with(path, stamp.encode()):
        write_atomically(path, entry_page(settings.about, entry) + stamp, private=True)


def _ends_with(path: Path, ending: bytes) -> bool:
    try:
        with open(path, "rb", buffering=0) as file:
            file.seek(-len(ending), os.SEEK_END)
            return file.read() == ending
    except OSError:
        return False


class _GradeTable:
    """grades.csv: a row for each submission, and a column for each task and marked question.

    Kept results may come from an assignment with other tasks, so the columns are known only once
    every row is in.
    """

    def __init__(self) -> None:
        self._rows: list[tuple[list[str], dict[str, float | None], list[str]]] = []
        self._questions: list[str] = []

    def add(self, entry: Entry) -> None:
        student, result = entry.student, entry.result
        points = entry.adjustment.points if entry.adjustment else None
        first = [
            *map(_text_cell, (student.id, student.name, student.email, result.status)),
            *map(_number_cell, (entry.score, entry.max_score, result.score, points)),
        ]
        notes = " ".join(filter(None, (entry.unsaid_reason, unmarked(entry), *entry.attention)))
        last = list(map(_text_cell, (student.submitted_at or "", notes, entry.feedback)))
        scores: dict[str, float | None] = {task.name: task.score for task in result.tasks}
        marks = {question: mark.score for question, mark in entry.marking.marks.items()}
        self._questions = list(marks)
        self._rows.append((first, scores | marks, last))

    def render(self) -> bytes:
        tasks = list(dict.fromkeys(name for _, scores, _ in self._rows for name in scores))
        tasks.sort(key=lambda name: name in self._questions)  # Tasks first, then questions.
        headings = [
            f"task {name}" if name.lower() in _FIRST_COLUMNS + _LAST_COLUMNS else name
            for name in tasks
        ]
        # Without a byte-order mark, Excel misreads every name that is not ASCII.
        style = Dialect(bom=True)
        lines = [style.line([*_FIRST_COLUMNS, *map(_text_cell, headings), *_LAST_COLUMNS])]
        lines += (
            style.line([*first, *(_number_cell(scores.get(name)) for name in tasks), *last])
            for first, scores, last in self._rows
        )
        return style.encode("".join(lines))


def _text_cell(text: str) -> str:
    return spreadsheet_text(printable(text))


def _number_cell(value: float | None) -> str:
    return "" if value is None else number(value)
