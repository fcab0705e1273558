"""The open output folder: reading it as it is now, and every way of changing it."""

from __future__ import annotations

import contextlib
import threading
import time
from collections.abc import Iterable, Iterator
from concurrent.futures import Future
from dataclasses import replace
from typing import Any

from grader.assignment.loading import Assignment
from grader.core.errors import InputError
from grader.core.files import remove
from grader.core.results import Result, Student
from grader.course.batch.coordinator import regraded
from grader.course.batch.jobs import Job
from grader.course.decisions.fixes import Fix
from grader.course.decisions.ledger import CLASS, Changes, Conflict, Ledger, Place
from grader.course.publishing import finished_settings
from grader.course.store.entries import Entries
from grader.course.store.folder import Damaged, OutputFolder
from grader.course.store.records import ADDED_AT_THE_DESK, Record
from grader.desk.history import changes_to_undo
from grader.desk.index import CREDITED_BY, HAS_COMMENT, ClassIndex, row_of
from grader.desk.pdf import PdfRenderer
from grader.desk.workers import Publisher, Worker
from grader.sandbox.launcher import probe_layers, require_protection

_WAIT_SECONDS, _CLAIM_SECONDS = 60, 300
_NUMBERS_FILE = "student-numbers.txt"


class Desk:
    """Another desk, or `grader grade`, may be using the folder too: `sync` reads their changes.

    grading     whether `grader grade` has begun on the folder and not finished
    regrades    how often the desk has graded someone again
    comparison  the latest search for similar code, and the state of the class that it was made for
    """

    index: ClassIndex
    assignment: Assignment | None

    def __init__(self, folder: OutputFolder, *, allow_unconfined: bool = False) -> None:
        self.folder, self.regrades = folder, 0
        self.publisher, self.worker, self.comparer = Publisher(folder.path), Worker(), Worker()
        self.pdfs, self.claims = PdfRenderer(folder.uploads.read), Claims()
        self.comparison: tuple[object, Future[Any]] | None = None
        self.settings, self.grading = finished_settings(folder), False
        self._may_run_code = allow_unconfined
        self._lock = threading.RLock()
        self._version = folder.settings_version()
        self._load()

    @property
    def ledger(self) -> Ledger:
        return self.folder.ledger

    def _load(self) -> None:
        entries = Entries(self.folder, self.settings)
        rows = (row_of(record, entries) for record in self.folder.records())
        self.index = ClassIndex(rows, self.folder.note(_NUMBERS_FILE))
        self.folder.keep_note(_NUMBERS_FILE, self.index.numbered)
        self._action, self._stale = entries.action, set[str]()
        try:
            self.assignment = self.folder.recall_assignment(self.settings)
        except InputError:
            self.assignment = None

    def sync(self, *, all_rows: bool = False) -> Entries:
        """Brings the index up to date. A change to a rubric comment can touch thousands of rows, so
        those are updated only for a page that lists the class and asks for `all_rows`."""
        with self._lock:
            if (version := self.folder.settings_version()) != self._version:
                settings = self.folder.settings()
                self._version, self.grading = version, not settings.finished
                if settings.finished:
                    self.settings = settings
                    self._load()
            entries = Entries(self.folder, self.settings, whole_class=False)
            changed = set()
            for subject, key in self.ledger.changes(self._action + 1, entries.action):
                if subject == CLASS:
                    self._stale |= self.index.members(HAS_COMMENT + key.removeprefix("item/"))
                else:
                    changed.add(subject)
                    if key == "regraded":
                        self.regrades += 1
            self._action = entries.action
            if all_rows:
                changed, self._stale = changed | self._stale, set()
            self._refresh(changed, entries)
            return entries

    def _refresh(self, ids: Iterable[str], entries: Entries) -> None:
        for student_id in ids:
            for each in (student_id, *self.index.members(CREDITED_BY + student_id)):
                record = self.record(each)
                if bool(record) != (each in self.index.rows):
                    self._load()  # Someone has joined the class or left it.
                    return
                if record:
                    self.index.put(row_of(record, entries))

    def record(self, student_id: str) -> Record | None:
        try:
            return self.folder.record(student_id)
        except Damaged:
            return next((r for r in self.folder.records() if r.student.id == student_id), None)

    def save(
        self,
        who: str,
        changes: Changes,
        seen: int,
        undoes: int | None = None,
        watched: Iterable[Place] = (),
    ) -> int:
        """The action's id, or 0 if nothing differs. Raises `Conflict`."""
        # Confirming a decision is a conflict if its value has changed.
        confirmed = [
            (s, key.removeprefix("facts/")) for s, key in changes if key.startswith("facts/")
        ]
        with self._listing_added_partners(changes):
            action = self.ledger.write(who, changes, seen, undoes, [*watched, *confirmed])
        self.publisher.wake()
        return action

    @contextlib.contextmanager
    def _listing_added_partners(self, changes: Changes) -> Iterator[None]:
        """A partner who is in no download and on no roster has a record only while credited."""
        added = {}
        for subject in (subject for subject, key in changes if key == "partner"):
            details = changes.get((subject, "added")) or self.ledger.values(subject).get("added")
            if details:
                added[subject] = details
        if not added:
            yield
            return
        self._require_no_run()
        with self._lock, self.folder.claim(self.settings.about, _WAIT_SECONDS):
            yield
            for subject, details in added.items():
                record, is_credited = self.record(subject), changes[subject, "partner"] is not None
                if is_credited and record is None:
                    most = self.settings.about.max_score
                    result = Result("missing", None, most, reason="nothing was handed in")
                    student = Student(**details | {"members": ()})
                    self.folder.save(Record(student, ADDED_AT_THE_DESK, result=result))
                elif not is_credited and record and record.digest == ADDED_AT_THE_DESK:
                    remove(self.folder.record_path(subject))

    def fix(
        self, who: str, record: Record, fix: Fix | None, seen: int, undoes: int | None = None
    ) -> int:
        """Grades the student again, and saves the fix only if that gives a result."""
        student_id = record.student.id
        effective = fix if fix and fix.code == record.code else None
        self._require_no_run()
        new = regraded(self.folder, self.settings, record, effective, self._run)
        with self.folder.claim(self.settings.about, _WAIT_SECONDS):
            for action in self.ledger.actions(1, student_id, key="regraded"):
                if action.id > seen:
                    raise Conflict(f"{action.who} changed this while you had the page open")
            if self.record(student_id) != record:
                raise InputError("this student was graded again in the meantime; look again")
            # If the process dies between these two, the student is flagged to be graded again.
            self.folder.save(new)
            scores = {"at": time.time(), "before": record.result.score, "after": new.result.score}
            changes = {(student_id, "mend"): fix, (student_id, "regraded"): scores}
            return self.save(who, changes, seen, undoes)

    def undo(self, who: str, action: int, only: str | None = None) -> int:
        """With `only`, the action is undone for that student alone."""
        entries = self.sync(all_rows=True)
        changes = changes_to_undo(action, only, self.ledger, entries, self.index)
        for subject, key in changes:
            if key == "mend" and (record := self.record(subject)):
                fix = Fix.among({key: changes[subject, key]})
                return self.fix(who, record, fix, entries.action, action)
        return self.save(who, changes, entries.action, action)

    def _run(self, job: Job) -> Result:
        if not self._may_run_code:
            require_protection(self.worker.run(probe_layers))
            self._may_run_code = True
        return self.worker.run(Job.run, replace(job, files=dict(job.files)))

    def _require_no_run(self) -> None:
        if self.grading:
            raise InputError("`grader grade` has not finished with this folder; wait for it")


class Claims:
    """Whom each marker has open, so that two who mark one question get different students."""

    def __init__(self) -> None:
        self._open: dict[str, tuple[str, str, float]] = {}

    def take(self, who: str, question: str, student_id: str) -> None:
        self._open[who] = question, student_id, time.monotonic()

    def of_others(self, who: str, question: str) -> dict[str, str]:
        """The other markers of this question, by the student whom each has open."""
        return {
            student_id: other
            for other, (theirs, student_id, since) in list(self._open.items())
            if other != who and theirs == question and time.monotonic() - since < _CLAIM_SECONDS
        }
