"""Writing results.json, grades.csv, the dashboard and the pages from the records."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import BinaryIO

from grader.decisions.applying import Decision
from grader.errors import InputError
from grader.files import replacing, write_atomically
from grader.results import FORMAT, Entry, Student
from grader.store.folder import OutputFolder
from grader.store.grades import GradeTable
from grader.store.pages import refresh_page, result_line
from grader.store.records import Published, Terms, digest_of
from grader.store.standing import entry_of

DASHBOARD_FILE = "index.html"
RESULTS_FILE = "results.json"
GRADES_FILE = "grades.csv"


@dataclass
class Tally:
    """What the closing summary needs to know of the reports.

    moved      (student, earlier grade, new grade), since the reports were last written
    attention  each sentence for staff, with the students whom it concerns
    untimed    how many might be late for all that the download and the adjustments say
    """

    statuses: Counter[str] = field(default_factory=Counter)
    scores: dict[str, float | None] = field(default_factory=dict)
    moved: list[tuple[Student, float | None, float | None]] = field(default_factory=list)
    attention: dict[str, list[Student]] = field(default_factory=dict)
    untimed: int = 0
    remarks: list[str] = field(default_factory=list)

    def add(self, entry: Entry, earlier: Published, terms: Terms) -> None:
        student, result = entry.student, entry.result
        self.statuses[result.status] += 1
        self.scores[student.id] = entry.score
        if (before := earlier.scores.get(student.id, entry.score)) != entry.score:
            self.moved.append((student, before, entry.score))
        sentences = entry.attention
        if entry.score is None:
            sentences = (f"No grade ({result.status}): {result.reason}", *sentences)
        for sentence in sentences:
            self.attention.setdefault(sentence, []).append(student)
        decision = terms.decisions.get(student.id, Decision())
        settling = student.submitted_at, student.late, decision.submitted, decision.score
        self.untimed += result.status == "graded" and all(each is None for each in settling)


def entries(folder: OutputFolder) -> Iterator[Entry]:
    """What every report and export is made from. It needs nothing outside the folder."""
    terms = folder.terms()
    if not terms.finished:
        raise InputError(
            f"grading into {folder.path} has not finished, so some grades are missing or old; "
            "wait for it, or run the same `grader grade` command again"
        )
    return (entry_of(record, terms) for record in folder.records())


def publish(folder: OutputFolder) -> Tally:
    """Bring every report up to date, reading each record once. `folder` must be claimed."""
    from grader.feedback.dashboard import render_dashboard

    terms, earlier = folder.terms(), folder.published()
    tally, table = Tally(), GradeTable()

    def reported(results: BinaryIO) -> Iterator[Entry]:
        for record in folder.records():
            entry = entry_of(record, terms)
            line = result_line(entry)
            refresh_page(folder.path, terms, entry, line)
            results.write(f"{',' if tally.scores else ''}\n{line}".encode())
            table.add(entry)
            tally.add(entry, earlier, terms)
            yield entry

    with replacing(folder.path / RESULTS_FILE) as results:
        results.write(_results_opening(terms))
        dashboard = render_dashboard(terms.about, reported(results))
        results.write(b"\n]}\n")
    write_atomically(folder.path / DASHBOARD_FILE, dashboard)
    for gone in sorted(earlier.scores.keys() - tally.scores.keys()):
        folder.page(gone).unlink(missing_ok=True)
        if earlier.scores[gone] is not None:
            tally.remarks.append(
                f"`{gone}` had a grade, but is no longer listed: its record is gone."
            )
    grades = table.render()
    tally.remarks += _set_aside_edited_grades(folder, (earlier.table, digest_of(grades)))
    write_atomically(folder.path / GRADES_FILE, grades)
    folder.set_terms(replace(terms, finished=True))
    folder.set_published(Published(tally.scores, digest_of(grades)))
    return tally


def _results_opening(terms: Terms) -> bytes:
    about = terms.about
    head = json.dumps({"format": FORMAT, "assignment": about.name, "max_score": about.max_score})
    return f'{head[:-1]}, "submissions": ['.encode()


def _set_aside_edited_grades(folder: OutputFolder, ours: tuple[str, str]) -> list[str]:
    """An instructor who typed into grades.csv must not lose that work to a regrade."""
    path = folder.path / GRADES_FILE
    if not path.is_file() or (digest := digest_of(path.read_bytes())) in ours:
        return []
    kept = path.replace(path.with_name(f"grades-edited-{digest[:6]}.csv"))
    return [
        f"{path} had been edited, and that version is now {kept.name}. "
        "To change a grade for good, use an adjustments file."
    ]
