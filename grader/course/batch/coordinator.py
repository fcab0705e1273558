"""Deciding who needs grading, and saving each result the moment that it arrives."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from grader.assignment.loading import Assignment
from grader.core.errors import InputError
from grader.core.files import InUse, digest_of
from grader.core.results import Concern, Result, Status
from grader.core.text import clip
from grader.course.batch.jobs import Executor, Job, grader_digest, job_for
from grader.course.decisions.adjustments import Replacement
from grader.course.decisions.fixes import Fix
from grader.course.intake.discovery import Submission
from grader.course.intake.documents import Documents
from grader.course.publishing import refresh_page, result_line
from grader.course.similarity import PublicCode
from grader.course.store.entries import Entries
from grader.course.store.flags import shared_concerns
from grader.course.store.folder import Damaged, OutputFolder
from grader.course.store.history import kept_upload, with_own_time, with_upload
from grader.course.store.old_formats import may_lack_files
from grader.course.store.records import (
    Basis,
    KeptUpload,
    PendingRecord,
    Record,
    RejectedAttempt,
    RunSettings,
    SharedConcern,
    code_digest,
)
from grader.course.store.resubmissions import predates, successor, with_known_details
from grader.course.summary import RunCounts
from grader.submission.items import Refused
from grader.submission.reading import is_code

_NOTHING_HANDED_IN = "nothing was handed in"


def outlines(folder: OutputFolder) -> dict[str, Record]:
    """Every record by id, without the bulk of its result, so that a huge class fits in memory."""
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
    public    what to compare submissions with, unless they are the bundled samples themselves
    """

    assignment: Assignment
    seed: str
    folder: OutputFolder
    entries: Entries
    known: Mapping[str, Record]
    download: str
    replacements: Mapping[str, Replacement]
    public: PublicCode | None
    counts: RunCounts = field(default_factory=RunCounts)
    _concerns: dict[str, Sequence[Concern]] = field(default_factory=dict)

    def shared_concerns(self) -> tuple[SharedConcern, ...]:
        kept = {i: r.result.concerns for i, r in self.known.items() if r.result.status == "graded"}
        return shared_concerns(kept | self._concerns)

    def run(
        self, submissions: Sequence[Submission], execute: Executor, advance: Callable[[], None]
    ) -> None:
        def jobs() -> Iterator[tuple[PendingRecord, Job]]:
            for submission in submissions:
                if work := self._admit(submission):
                    yield work
                else:
                    advance()

        results = execute(jobs())
        try:
            for pending, result in results:
                self._finish(pending, result)
                advance()
        finally:
            # On Ctrl-C or a full disk, the workers must stop before the folder is unlocked.
            if isinstance(results, Generator):
                results.close()

    def _admit(self, submission: Submission) -> tuple[PendingRecord, Job] | None:
        """The work to do, or None if the submission was settled without any."""
        earlier = self.known.get(submission.student.id)
        replacement = self.replacements.get(submission.student.id)
        if submission.absent and earlier and (earlier.upload or not earlier.digest):
            return self._keep_earlier(earlier, earlier, replacement)
        files, failure = self._load(submission)
        upload = "" if submission.absent else _digest(files, failure)
        documents = submission.others(None if failure else files)
        history = earlier.history if earlier else ()
        for attempt in submission.other_attempts:
            history = with_upload(history, self._store_upload(attempt, {}, attempt.others(None)))
        handed_in = self._store_upload(submission, files, documents)
        if earlier and submission.student.lms == "moodle":
            # With fewer of its files on record, the same upload would be taken for another.
            is_read_again = earlier.upload == upload and may_lack_files(earlier)
            if not is_read_again:
                handed_in = with_own_time(handed_in, history)
        history, kept = with_upload(history, handed_in), handed_in.files
        student = replace(
            submission.student, submitted_at=handed_in.submitted_at, late=handed_in.late
        )
        others: Mapping[str, bytes] = documents
        can_be_fixed = failure is None or failure.status == "missing"
        if replacement and can_be_fixed:
            files, failure = replacement.over(files), None
            others = {path: others[path] for path in others if not is_code(path)}
            kept = self.folder.uploads.keep({**others, **files})
        fix = Fix.among(self.entries.desk(submission.student.id))
        if fix and can_be_fixed and fix.code == code_digest(kept):
            files, failure = fix.over({**others, **files}), None
        else:
            fix = None
        pending = PendingRecord(
            with_known_details(student, earlier, upload),
            _grading_digest(self.entries.settings.basis, files, failure),
            self.entries.settings.basis,
            upload,
            self.download,
            _digest(replacement.files) if replacement else "",
            submission.warnings,
            kept,
            digest_of(fix.effect) if fix else "",
            submission.entries,
            history,
        )
        if earlier and predates(pending, earlier):
            amended = replace(
                earlier, setback=RejectedAttempt(pending.digest, "older"), history=history
            )
            return self._keep_earlier(earlier, amended, replacement)
        if earlier and self._still_stands(pending, earlier):
            self.counts.unchanged += 1
            return None
        if failure:
            self._finish(pending, failure)
            return None
        return pending, self._job(pending, files)

    def _store_upload(
        self, submission: Submission, loaded: Mapping[str, bytes], documents: Documents
    ) -> KeptUpload:
        files = self.folder.uploads.keep({**documents, **loaded})
        return kept_upload(
            submission.student, submission.entries, self.download, files, documents.left_out
        )

    def _keep_earlier(
        self, earlier: Record, amended: Record, replacement: Replacement | None
    ) -> tuple[PendingRecord, Job] | None:
        """Keep the upload from another download, and regrade it if its replacement is new."""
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
        pending = replace(
            amended,
            digest=_grading_digest(self.entries.settings.basis, files),
            basis=self.entries.settings.basis,
            replacement=_digest(replacement.files),
            setback=None,
            files=documents | self.folder.uploads.keep(files),
            mend="",
        )
        return pending, self._job(pending, files)

    def _load(self, submission: Submission) -> tuple[Mapping[str, bytes], Result | None]:
        try:
            return submission.load(), None
        except Refused as refusal:
            return {}, self._no_grade("missing", str(refusal) or _NOTHING_HANDED_IN)
        except Exception as error:
            # One file that cannot be read must not stop the class.
            return {}, self._no_grade("error", f"it could not be read: {clip(repr(error), 300)}")

    def _still_stands(self, pending: PendingRecord, earlier: Record) -> bool:
        """Whether no grading is needed. If so, the earlier record is brought up to date."""
        if pending.digest == earlier.digest and earlier.result.status != "error":
            current = pending.with_result(earlier.result, earlier.copied)
            if pending.upload == earlier.upload:
                current = replace(current, download=earlier.download)
            self._amend(earlier, successor(current, earlier))
            return True
        rejected = earlier.setback
        if rejected is None or (rejected.digest, rejected.cause) != (pending.digest, "missing"):
            return False
        self._amend(earlier, replace(earlier, history=pending.history))
        return True

    def _amend(self, outline: Record, amended: Record) -> None:
        if amended != outline:
            self.folder.save(replace(amended, result=self._whole(outline).result))

    def _whole(self, outline: Record) -> Record:
        return self.folder.record(outline.student.id) or outline

    def _job(self, pending: PendingRecord, files: Mapping[str, bytes]) -> Job:
        return job_for(self.assignment, self.seed, pending.student.id, files)

    def _finish(self, pending: PendingRecord, result: Result) -> None:
        copied = self.public.copied_by(result.staff.sources) if self.public and result.staff else ""
        earlier = self.known.get(pending.student.id)
        if earlier and earlier.result.status == "graded" and result.status != "graded":
            earlier = self._whole(earlier)
        record = successor(pending.with_result(result, copied), earlier)
        self.folder.save(record)
        if result.status == "graded":
            self._concerns[pending.student.id] = result.concerns
        self.counts.graded += 1
        if result.status == "error":
            self.counts.failed += 1
        # Write the page while the workers are busy, and not in one long step after they finish.
        # That step reads the record back, and a 0 that became 0.0 would make the page seem stale.
        with contextlib.suppress(InUse, Damaged):  # It is tried again with the other reports.
            entry = self.entries.of(self._whole(record))
            refresh_page(self.folder.path, self.entries.settings, entry, result_line(entry))

    def _no_grade(self, status: Status, reason: str) -> Result:
        return Result(status, None, self.assignment.about.max_score, reason=reason)


def _grading_digest(basis: Basis, files: Mapping[str, bytes], failure: Result | None = None) -> str:
    return digest_of((basis, _digest(files, failure)))


def _digest(files: Mapping[str, bytes], failure: Result | None = None) -> str:
    contents = [(name, digest_of(files[name])) for name in sorted(files)]
    return digest_of((contents, failure.reason if failure else ""))


def kept_files(folder: OutputFolder, record: Record, fix: Fix | None) -> Mapping[str, bytes]:
    files = {path: folder.uploads.read(digest) for path, digest in record.files.items()}
    return fix.over(files) if fix else files


def regraded(
    folder: OutputFolder,
    settings: RunSettings,
    record: Record,
    fix: Fix | None,
    run: Callable[[Job], Result],
) -> Record:
    """Grade one student again from the kept files, with this fix or with none. Nothing is saved."""
    if not record.files:
        raise InputError("no files are kept for this student; run `grader grade` again first")
    assignment, seed = folder.graded_with(settings)
    basis = replace(settings.basis, grader=grader_digest())
    files = kept_files(folder, record, fix)
    result = run(job_for(assignment, seed, record.student.id, files))
    if result.status == "error":
        raise InputError(f"the grader failed: {result.reason}")
    if fix and result.status != "graded":
        raise InputError(f"that leaves nothing to grade: {result.reason}")
    copied = record.copied
    if result.staff and record.result.status != "graded":
        copied = PublicCode(assignment.starter).copied_by(result.staff.sources)
    return replace(
        record,
        digest=_grading_digest(basis, files),
        basis=basis,
        mend=digest_of(fix.effect) if fix else "",
        result=result,
        copied=copied,
    )
