"""One `grader grade` run, from checking its inputs to writing its reports."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, islice
from pathlib import Path

from grader.assignment.loading import Assignment
from grader.assignment.seeds import new_seed
from grader.batch.coordinator import Coordinator, Executor, Ticket, grader_digest, outlines
from grader.batch.jobs import Job, suite_for
from grader.batch.local import run_locally
from grader.decisions.gathering import Decisions, gather_decisions
from grader.errors import InputError
from grader.files import write_atomically
from grader.intake.discovery import Submission, discover
from grader.intake.selection import Refused
from grader.results import Result, Student
from grader.similarity import PublicCode, is_sample_class
from grader.store.absences import ended_absences, without_false_absences
from grader.store.folder import OutputFolder
from grader.store.records import Basis, Record, Terms, digest_of
from grader.store.reports import publish
from grader.store.succession import refuse_strangers, twins, with_known_details
from grader.store.summary import MOVES_FILE, moves, summary
from grader.text import plural


@dataclass(frozen=True)
class Outcome:
    """`failed` counts the submissions on which the grader itself failed."""

    summary: str
    failed: int


def on_this_machine(workers: int) -> Executor:
    def execute(jobs: Iterable[tuple[Ticket, Job]]) -> Iterator[tuple[Ticket, Result]]:
        jobs = iter(jobs)
        if first := list(islice(jobs, workers)):
            # Before the workers fork, so that they share the cases and do not each make them.
            suite_for(first[0][1].assignment, first[0][1].seed)
            yield from run_locally(chain(first, jobs), len(first))

    return execute


class ClassRun:
    """Making one reads and checks the inputs, and writes nothing. `seed` is the chosen one."""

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
        self._remarks: list[str] = []
        if out.resolve() in (download.resolve(), assignment.folder.resolve()):
            raise InputError(f"{out} is one of the inputs; give --out a folder of its own")
        earlier = self._folder.earlier_terms(assignment.about)
        self._roster = roster or self._remembered_roster(earlier)
        expected = list(dict.fromkeys(task.file for _, task in assignment.tasks))
        self.submissions = discover(download, self._roster, expected_files=expected, ignore=[out])
        if not self._folder.staff.exists():
            # So that a faulty adjustments file leaves no folder behind.
            self._decisions(earlier, self._students({}))

    def grade(self, execute: Executor, advance: Callable[[], None] = lambda: None) -> Outcome:
        assignment, folder = self._assignment, self._folder
        with folder.claim(assignment.about):
            earlier, known = folder.earlier_terms(assignment.about), outlines(folder)
            ended = ended_absences(self.submissions, known)
            for student_id in ended:
                del known[student_id]
            self.submissions = without_false_absences(self.submissions, known)
            refuse_strangers((each.student for each in self.submissions if not each.absent), known)
            students = self._students(known)
            decisions = self._decisions(earlier, students)
            seed = self._seed or folder.seed() or new_seed()
            terms = self._begin(earlier, seed, decisions, students)
            for student_id in ended:
                folder.record_path(student_id).unlink()
            coordinator = Coordinator(
                assignment,
                seed,
                folder,
                terms,
                known,
                digest_of(folder.remember(self._download)),
                decisions.replacements,
                self._public_code(),
            )
            coordinator.run(self.submissions, execute, advance)
            coordinator.run(self._replaced_elsewhere(decisions, students), execute, lambda: None)
            tally = publish(folder)
            if tally.moved:
                write_atomically(folder.path / MOVES_FILE, "\n".join([*moves(tally), ""]))
        remarks = [*self._remarks, *decisions.remarks]
        if tally.untimed and assignment.late and assignment.late.penalty_percent_per_day:
            remarks.append(
                f"The download gives no time for {plural(tally.untimed, 'submission')}. Those get "
                "a late penalty only if the adjustments give a time, under `submitted`."
            )
        counts = coordinator.graded, coordinator.unchanged
        text = summary(assignment.about, folder.path, tally, *counts, remarks)
        return Outcome(text, max(coordinator.failed, tally.statuses["error"]))

    def _remembered_roster(self, earlier: Terms) -> Path | None:
        """A roster can decide ids, so forgetting it could list one student twice."""
        if (roster := self._folder.recall(earlier.roster)) is None:
            return None
        if roster.is_file():
            self._remarks.append(f"The roster is {roster}, as in the last run.")
            return roster
        self._remarks.append(f"The last run's roster, {roster}, is gone, so none was used.")
        return None

    def _students(self, known: Mapping[str, Record]) -> dict[str, Student]:
        """Everyone in the folder or the download."""
        students = {student_id: record.student for student_id, record in known.items()}
        for each in self.submissions:
            earlier = known.get(each.student.id)
            if not (each.absent and earlier and earlier.upload):
                students[each.student.id] = with_known_details(each.student, earlier, "")
        return students

    def _decisions(self, earlier: Terms, students: Mapping[str, Student]) -> Decisions:
        remembered = self._folder.recall(earlier.adjustments)
        return gather_decisions(
            self._adjustments, remembered, self._assignment, self._folder, students
        )

    def _begin(
        self, earlier: Terms, seed: str, decisions: Decisions, students: Mapping[str, Student]
    ) -> Terms:
        """The first step that changes an existing folder."""
        assignment, folder = self._assignment, self._folder
        basis = Basis(assignment.digest(), digest_of(seed), grader_digest())
        if basis != earlier.basis:
            # An assignment whose cases cannot be made is refused while the last run still stands.
            suite_for(assignment, seed)
        if earlier.basis.seed not in ("", basis.seed):
            self._remarks.append("The seed is not the last run's, so the hidden cases are new.")
        terms = Terms(
            assignment.about,
            basis,
            assignment.late,
            dict(decisions.rows),
            folder.remember(decisions.path),
            folder.remember(self._roster),
            twins(students.values()),
        )
        if decisions.path:
            write_atomically(folder.adjustments_copy, decisions.content, durable=True)
        folder.keep_seed(seed)
        folder.set_terms(replace(terms, finished=False))
        return terms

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


def _refuse(student_id: str) -> Mapping[str, bytes]:
    raise Refused(f"`{student_id}` has nothing in this download")
