"""Deciding who needs grading, and saving each result the moment that it arrives."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

from grader.assignment.loading import Assignment
from grader.core.files import digest_of
from grader.core.results import Concern, Result, Status
from grader.core.text import clip
from grader.course.batch.jobs import Job, job_for
from grader.course.decisions.mends import Mend
from grader.course.decisions.replacements import Replacement
from grader.course.intake.discovery import Submission
from grader.course.intake.documents import Documents
from grader.course.similarity import PublicCode
from grader.course.store.concerns import SharedConcern, shared_concerns
from grader.course.store.folder import OutputFolder
from grader.course.store.history import history_of, kept_upload, with_own_time, with_upload
from grader.course.store.records import (
    Basis,
    KeptUpload,
    Record,
    RunSettings,
    Setback,
    Ticket,
    code_digest,
)
from grader.course.store.resubmissions import predates, successor, with_known_details
from grader.submission.reading import is_code
from grader.submission.selection import Refused

# Runs jobs somewhere, and gives back each one's ticket exactly once, with its result.
Executor = Callable[[Iterable[tuple[Ticket, Job]]], Iterator[tuple[Ticket, Result]]]

_NOT_THE_GRADER = {"__pycache__", "_assignments", "_samples"}
_NOTHING_HANDED_IN = "nothing was handed in"


@cache
def grader_digest() -> str:
    """Of the code and templates, as installs from git can differ under one version number."""
    digest = hashlib.sha256()
    for package in ("grader", "reference"):
        for parent, folders, names in os.walk(Path(__file__).parents[3] / package):
            folders[:] = sorted(set(folders) - _NOT_THE_GRADER)
            for name in sorted(names):
                if name.endswith((".py", ".html", ".css", ".js", ".svg", ".j2", ".jinja")):
                    digest.update(Path(parent, name).read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()


def outlines(folder: OutputFolder) -> dict[str, Record]:
    """Every record by id, without the bulk of its result, so that a MOOC's fit in memory."""
    return {
        record.student.id: replace(
            record, result=replace(record.result, tasks=(), notes=(), sandbox=(), staff=None)
        )
        for record in folder.records()
    }


@dataclass
class Coordinator:
    """One run over one download. `folder` must be claimed, and `known` holds its `outlines`.
    Records of students who are not in the download stay as they are.

    download  a digest of the download's path
    on_saved  called with each new record
    public    what to compare submissions with, unless they are the bundled samples themselves
    """

    assignment: Assignment
    seed: str
    folder: OutputFolder
    settings: RunSettings
    known: Mapping[str, Record]
    download: str
    on_saved: Callable[[Record], None]
    replacements: Mapping[str, Replacement] = field(default_factory=dict)
    public: PublicCode | None = None
    mends: Mapping[str, Mend] = field(default_factory=dict)
    graded: int = 0
    unchanged: int = 0
    failed: int = 0
    _concerns: dict[str, Sequence[Concern]] = field(default_factory=dict)

    def shared_concerns(self) -> tuple[SharedConcern, ...]:
        kept = {i: r.result.concerns for i, r in self.known.items() if r.result.status == "graded"}
        return shared_concerns(kept | self._concerns)

    def run(
        self, submissions: Sequence[Submission], execute: Executor, advance: Callable[[], None]
    ) -> None:
        def jobs() -> Iterator[tuple[Ticket, Job]]:
            for submission in submissions:
                if work := self._admit(submission):
                    yield work
                else:
                    advance()

        results = execute(jobs())
        try:
            for ticket, result in results:
                self._finish(ticket, result)
                advance()
        finally:
            # On Ctrl-C or a full disk, the workers must stop before the folder is unlocked.
            if isinstance(results, Generator):
                results.close()

    def _admit(self, submission: Submission) -> tuple[Ticket, Job] | None:
        """The work to do, or None if the submission was settled without any."""
        earlier = self.known.get(submission.student.id)
        replacement = self.replacements.get(submission.student.id)
        if submission.absent and earlier and (earlier.upload or not earlier.digest):
            return self._keep(earlier, earlier, replacement)
        files, failure = self._load(submission)
        upload = "" if submission.absent else _digest(files, failure)
        documents = submission.others(None if failure else files)
        history = history_of(earlier) if earlier else ()
        for attempt in submission.other_attempts:
            history = with_upload(history, self._kept(attempt, {}, attempt.others(None)))
        handed_in = self._kept(submission, files, documents)
        # A record with no history may have kept fewer files of the very same upload.
        if (
            earlier
            and submission.student.lms == "moodle"
            and (earlier.history or earlier.upload != upload)
        ):
            handed_in = with_own_time(handed_in, history)
        history, kept = with_upload(history, handed_in), handed_in.files
        student = replace(
            submission.student, submitted_at=handed_in.submitted_at, late=handed_in.late
        )
        others: Mapping[str, bytes] = documents
        may_be_put_right = failure is None or failure.status == "missing"
        if replacement and may_be_put_right:
            files, failure = replacement.over(files), None
            others = {path: others[path] for path in others if not is_code(path)}
            kept = self.folder.uploads.keep({**others, **files})
        mend = self.mends.get(submission.student.id)
        if mend and may_be_put_right and mend.code == code_digest(kept):
            files, failure = mend.over({**others, **files}), None
        else:
            mend = None
        ticket = Ticket(
            with_known_details(student, earlier, upload),
            grading_digest(self.settings.basis, files, failure),
            self.settings.basis,
            upload,
            self.download,
            _digest(replacement.files) if replacement else "",
            submission.warnings,
            kept,
            digest_of(mend.effect) if mend else "",
            submission.entries,
            history,
        )
        if earlier and predates(ticket, earlier):
            amended = replace(earlier, setback=Setback(ticket.digest, "older"), history=history)
            return self._keep(earlier, amended, replacement)
        if earlier and self._settled(ticket, earlier):
            self.unchanged += 1
            return None
        if failure:
            self._finish(ticket, failure)
            return None
        return ticket, self._job(ticket, files)

    def _kept(
        self, submission: Submission, loaded: Mapping[str, bytes], documents: Documents
    ) -> KeptUpload:
        files = self.folder.uploads.keep({**documents, **loaded})
        facts = submission.student, submission.entries, self.download
        return kept_upload(*facts, files, documents.left_out)

    def _keep(
        self, earlier: Record, amended: Record, replacement: Replacement | None
    ) -> tuple[Ticket, Job] | None:
        """The upload of another download stands. A new replacement goes over its sources."""
        if not earlier.digest:
            return None
        if replacement is None or (
            earlier.replacement == _digest(replacement.files) and earlier.result.status != "error"
        ):
            self._amend(earlier, amended)
            return None
        staff = self._whole(earlier).result.staff
        kept = {name: text.encode() for name, text in staff.sources.items()} if staff else {}
        files = replacement.over(kept)
        documents = {path: each for path, each in earlier.files.items() if not is_code(path)}
        ticket = replace(
            amended,
            digest=grading_digest(self.settings.basis, files),
            basis=self.settings.basis,
            replacement=_digest(replacement.files),
            setback=None,
            history=history_of(amended),
            files=documents | self.folder.uploads.keep(files),
            mend="",
        )
        return ticket, self._job(ticket, files)

    def _load(self, submission: Submission) -> tuple[Mapping[str, bytes], Result | None]:
        try:
            return submission.load(), None
        except Refused as refusal:
            return {}, self._no_grade("missing", str(refusal) or _NOTHING_HANDED_IN)
        except Exception as error:
            # One file that cannot be read must not stop the class.
            return {}, self._no_grade("error", f"it could not be read: {clip(repr(error), 300)}")

    def _settled(self, ticket: Ticket, earlier: Record) -> bool:
        """Whether the earlier result stands with no grading. It is brought up to date if so."""
        if ticket.digest == earlier.digest and earlier.result.status != "error":
            current = ticket.with_result(earlier.result, earlier.copied)
            if ticket.upload == earlier.upload:
                current = replace(current, download=earlier.download)
            self._amend(earlier, successor(current, earlier))
            return True
        setback = earlier.setback
        if setback is None or (setback.digest, setback.cause) != (ticket.digest, "missing"):
            return False
        self._amend(earlier, replace(earlier, history=ticket.history))
        return True

    def _amend(self, outline: Record, amended: Record) -> None:
        if amended != outline:
            self.folder.save(replace(amended, result=self._whole(outline).result))

    def _whole(self, outline: Record) -> Record:
        return self.folder.record(outline.student.id) or outline

    def _job(self, ticket: Ticket, files: Mapping[str, bytes]) -> Job:
        return job_for(self.assignment, self.seed, ticket.student.id, files)

    def _finish(self, ticket: Ticket, result: Result) -> None:
        copied = self.public.copied_by(result.staff.sources) if self.public and result.staff else ""
        earlier = self.known.get(ticket.student.id)
        if earlier and earlier.result.status == "graded" != result.status:
            earlier = self._whole(earlier)
        record = successor(ticket.with_result(result, copied), earlier)
        self.folder.save(record)
        if result.status == "graded":
            self._concerns[ticket.student.id] = result.concerns
        self.graded += 1
        self.failed += result.status == "error"
        # Now, while the workers are busy, and not in one long step after they have finished.
        self.on_saved(record)

    def _no_grade(self, status: Status, reason: str) -> Result:
        return Result(status, None, self.assignment.about.max_score, reason=reason)


def grading_digest(basis: Basis, files: Mapping[str, bytes], failure: Result | None = None) -> str:
    return digest_of((basis, _digest(files, failure)))


def _digest(files: Mapping[str, bytes], failure: Result | None = None) -> str:
    contents = [(name, digest_of(files[name])) for name in sorted(files)]
    return digest_of((contents, failure.reason if failure else ""))
