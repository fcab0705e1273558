"""The reports of one `grader grade` run."""

from __future__ import annotations

import contextlib
from dataclasses import replace

from grader.core.files import InUse, write_atomically
from grader.core.text import plural
from grader.course.batch.class_run import RunCounts
from grader.course.reports.pages import refresh_page, result_line
from grader.course.reports.publishing import publish
from grader.course.reports.summary import MOVES_FILE, moves, summary
from grader.course.store.entries import Entries
from grader.course.store.folder import OutputFolder
from grader.course.store.records import Record


class ClassReports:
    """Once the class is graded, `summary` is what to tell the user, and `failed` counts the
    submissions that have no grade through the grader's fault. `staleness` is the error to end
    with, if a report could not be brought up to date."""

    summary = staleness = ""
    failed = 0

    def student_graded(self, folder: OutputFolder, entries: Entries, record: Record) -> None:
        entry = entries.of(record)
        with contextlib.suppress(InUse):  # It is tried again with the other reports.
            refresh_page(folder.path, entries.settings, entry, result_line(entry))

    def class_graded(self, folder: OutputFolder, counts: RunCounts) -> None:
        totals, settings = publish(folder), folder.settings()
        if totals.moved:
            with totals.unless_in_use():
                text = "\n".join([*moves(totals), ""])
                write_atomically(folder.path / MOVES_FILE, text, private=True)
        if folder.path / MOVES_FILE in totals.stale:  # The next run must find the same moves.
            published = folder.published()
            unmoved = {student.id: before for student, before, _ in totals.moved}
            folder.set_published(replace(published, scores=published.scores | unmoved))
        remarks = list(counts.remarks)
        if totals.untimed and settings.late and settings.late.penalty_percent_per_day:
            remarks.append(
                f"The download gives no time for {plural(totals.untimed, 'submission')}. Those get "
                "a late penalty only if the adjustments give a time, under `submitted`."
            )
        self.summary = summary(
            settings.about, folder.path, totals, counts.graded, counts.unchanged, remarks
        )
        self.staleness = totals.staleness if totals.stale else ""
        self.failed = max(counts.failed, totals.statuses["error"])
