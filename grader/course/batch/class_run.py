"""One `grader grade` run, from checking its inputs to writing its reports."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from grader.assignment.loading import Assignment, new_seed
from grader.core.errors import InputError
from grader.core.files import digest_of
from grader.core.results import Student
from grader.course.batch.coordinator import Coordinator, outlines
from grader.course.batch.jobs import Executor, grader_digest, suite_for
from grader.course.decisions.adjustments import Decisions, gather_decisions
from grader.course.decisions.facts import MadeOn, after_grading, before_grading
from grader.course.decisions.scores import Decision
from grader.course.intake.discovery import Submission, discover
from grader.course.similarity import PublicCode, is_sample_class
from grader.course.store.entries import Entries
from grader.course.store.folder import OutputFolder
from grader.course.store.records import Basis, Record, RunSettings
from grader.course.store.resubmissions import (
    duplicate_warnings,
    ended_absences,
    refuse_strangers,
    with_known_details,
    without_false_absences,
)
from grader.course.summary import RunOutcome, finish_run
from grader.submission.items import Refused


class ClassRun:
    """The constructor reads and checks the inputs, and writes nothing. `seed` is None unless the
    instructor chose one."""

    def __init__(
        self,
        assignment: Assignment,
        download: Path,
        out: Path,
        seed: str | None = None,
        roster: Path | None = None,
        adjustments: Path | None = None,
    ) -> None:
        self._assignment, self._download, self._seed = assignment, download, seed
        self._adjustments, self._folder = adjustments, OutputFolder(out)
        self._notes: list[str] = []
        if out.resolve() in (download.resolve(), assignment.folder.resolve()):
            raise InputError(f"{out} is one of the inputs; give --out a folder of its own")
        earlier = self._folder.earlier_settings(assignment.about)
        self._roster = roster or self._remembered_roster(earlier)
        expected = list(dict.fromkeys(task.file for _, task in assignment.tasks))
        self.submissions = discover(download, self._roster, expected_files=expected, ignore=[out])
        self._is_first, self._new_seed = not self._folder.staff.exists(), new_seed()
        if self._is_first:
            # Check the adjustments file now, so that a faulty one leaves no new folder behind.
            self._decisions(earlier, self._students({}))

    def make_cases(self) -> None:
        """Ahead of `grade`, if it is sure to need them."""
        if self._is_first:
            suite_for(self._assignment, self._seed or self._new_seed)

    def grade(self, execute: Executor, advance: Callable[[], None] = lambda: None) -> RunOutcome:
        assignment, folder = self._assignment, self._folder
        with folder.claim(assignment.about):
            earlier, known = folder.earlier_settings(assignment.about), outlines(folder)
            ended = ended_absences(self.submissions, known)
            absences = {successor: known.pop(absentee) for absentee, successor in ended.items()}
            self.submissions = without_false_absences(self.submissions, known)
            refuse_strangers((each.student for each in self.submissions if not each.absent), known)
            students = self._students(known)
            decisions = self._decisions(earlier, students)
            seed = self._seed or folder.seed() or self._new_seed
            # A database that has lost decisions stops the run here, before it changes anything.
            before = Entries(folder, earlier)
            made_on = _made_on_so_far(decisions, assignment, before, absences | known)
            settings = self._begin(earlier, seed, decisions, students, made_on)
            for student_id, successor in ended.items():
                self._carry_over(student_id, successor)
                folder.record_path(student_id).unlink()
            entries = Entries(folder, settings)
            coordinator = Coordinator(
                assignment,
                seed,
                folder,
                entries,
                known,
                digest_of(folder.remember(self._download)),
                decisions.replacements,
                self._public_code(),
            )
            coordinator.run(self.submissions, execute, advance)
            coordinator.run(self._replaced_elsewhere(decisions, students), execute, lambda: None)
            made_on, shared = self._made_on(entries), coordinator.shared_concerns()
            folder.save_settings(replace(settings, finished=False, shared=shared, made_on=made_on))
            return finish_run(folder, coordinator.counts, [*self._notes, *decisions.notes])

    def _remembered_roster(self, earlier: RunSettings) -> Path | None:
        """A roster can decide ids, so forgetting it could list one student twice."""
        if (roster := self._folder.recall(earlier.roster)) is None:
            return None
        if roster.is_file():
            self._notes.append(f"The roster is {roster}, as in the last run.")
            return roster
        self._notes.append(f"The last run's roster, {roster}, is gone, so none was used.")
        return None

    def _students(self, known: Mapping[str, Record]) -> dict[str, Student]:
        """Everyone in the folder or the download."""
        students = {student_id: record.student for student_id, record in known.items()}
        for each in self.submissions:
            earlier = known.get(each.student.id)
            if not (each.absent and earlier and earlier.upload):
                students[each.student.id] = with_known_details(each.student, earlier, "")
        return students

    def _decisions(self, earlier: RunSettings, students: Mapping[str, Student]) -> Decisions:
        remembered = self._folder.recall(earlier.adjustments)
        return gather_decisions(
            self._adjustments,
            remembered,
            self._assignment,
            self._folder.path,
            self._folder.adjustments_copy,
            students,
        )

    def _begin(
        self,
        earlier: RunSettings,
        seed: str,
        decisions: Decisions,
        students: Mapping[str, Student],
        made_on: dict[str, dict[str, MadeOn]],
    ) -> RunSettings:
        """The first step that changes an existing folder."""
        assignment, folder = self._assignment, self._folder
        basis = Basis(assignment.digest(), digest_of(seed), grader_digest())
        if basis != earlier.basis:
            # An assignment whose cases cannot be made is refused while the last run still stands.
            suite_for(assignment, seed)
        if earlier.basis.seed not in ("", basis.seed):
            self._notes.append("The seed is not the last run's, so the hidden cases are new.")
        settings = RunSettings(
            assignment.about,
            basis,
            assignment.late,
            dict(decisions.rows),
            folder.remember(decisions.path),
            folder.remember(self._roster),
            duplicate_warnings(students.values()),
            assignment=folder.remember_assignment(assignment),
            made_on=made_on,
            starter=tuple(map(digest_of, assignment.starter.values())),
            holds_late_work=True,
        )
        if decisions.path:
            folder.keep_adjustments(decisions.content)
        folder.keep_seed(seed)
        folder.save_settings(replace(settings, finished=False))
        return settings

    def _made_on(self, entries: Entries) -> dict[str, dict[str, MadeOn]]:
        """What each row of the adjustments file was made on, now that the class is graded."""
        made_on = dict(entries.settings.made_on)
        if not made_on:
            return {}
        for record in self._folder.records():
            student_id = record.student.id
            if begun := made_on.get(student_id):
                row = entries.filed(student_id)
                made_on[student_id] = after_grading(row, begun, entries.facts(record))
        return made_on

    def _carry_over(self, absentee: str, student_id: str) -> None:
        """An extension given at the desk follows the student to the id of their work."""
        ledger = self._folder.ledger
        if decided := ledger.values(absentee):
            own = ledger.values(student_id)
            moved = {(student_id, key): decided[key] for key in decided if key not in own}
            ledger.write("grader grade", moved | {(absentee, key): None for key in decided})

    def _public_code(self) -> PublicCode | None:
        ids = [each.student.id for each in self.submissions if not each.absent]
        if is_sample_class(self._download, ids):
            return None
        return PublicCode(self._assignment.starter)

    def _replaced_elsewhere(
        self, decisions: Decisions, students: Mapping[str, Student]
    ) -> Sequence[Submission]:
        """Students with a replacement file whose work came in another download."""
        present = {each.student.id for each in self.submissions}
        return [
            Submission(students[student_id], partial(_refuse, student_id), absent=True)
            for student_id in decisions.replacements
            if student_id not in present
        ]


def _made_on_so_far(
    decisions: Decisions, assignment: Assignment, before: Entries, records: Mapping[str, Record]
) -> dict[str, dict[str, MadeOn]]:
    """`records` are the last run's, by the ids that their students have now."""
    made_on = {}
    for student_id in sorted({*decisions.rows, *before.settings.made_on, *records}):
        row, record = decisions.rows.get(student_id, Decision()), records.get(student_id)
        last_id = record.student.id if record else student_id
        earlier = before.settings.made_on.get(last_id, {})
        shown = before.facts(record) if record and student_id in decisions.rows else None
        made_on[student_id] = before_grading(
            row, assignment.about, before.filed(last_id), earlier, shown
        )
    return {student_id: each for student_id, each in made_on.items() if each}


def _refuse(student_id: str) -> Mapping[str, bytes]:
    raise Refused(f"`{student_id}` has nothing in this download")
