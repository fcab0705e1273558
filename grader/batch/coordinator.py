"""Deciding who needs grading, and saving each result the moment that it arrives."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

import grader
import reference
from grader.assignment.loading import Assignment
from grader.batch.jobs import Job
from grader.decisions.replacements import Replacement
from grader.intake.discovery import Submission
from grader.intake.selection import Refused
from grader.results import Result, Status
from grader.similarity import PublicCode
from grader.store.folder import OutputFolder
from grader.store.pages import refresh_page, result_line
from grader.store.records import Record, Setback, Terms, digest_of
from grader.store.standing import entry_of
from grader.store.succession import predates, successor, with_known_details
from grader.text import clip

# A record that is waiting for its result.
Ticket = Record

# Runs jobs somewhere, and gives back each one's ticket exactly once, with its result.
Executor = Callable[[Iterable[tuple[Ticket, Job]]], Iterator[tuple[Ticket, Result]]]

_NOT_THE_GRADER = {"__pycache__", "_assignments", "_samples"}
_NOTHING_HANDED_IN = "nothing was handed in"


@cache
def grader_digest() -> str:
    """Of the code and templates, as installs from git can differ under one version number."""
    digest = hashlib.sha256()
    for package in (grader, reference):
        for parent, folders, names in os.walk(Path(str(package.__file__)).parent):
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
    public    what to compare submissions with, unless they are the bundled samples themselves
    """

    assignment: Assignment
    seed: str
    folder: OutputFolder
    terms: Terms
    known: Mapping[str, Record]
    download: str
    replacements: Mapping[str, Replacement] = field(default_factory=dict)
    public: PublicCode | None = None
    graded: int = 0
    unchanged: int = 0
    failed: int = 0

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
        if replacement and (failure is None or failure.status == "missing"):
            files, failure = replacement.over(files), None
        ticket = Ticket(
            with_known_details(submission.student, earlier, upload),
            digest_of((self.terms.basis, _digest(files, failure))),
            failure or self._no_grade("error", ""),
            self.terms.basis,
            upload,
            self.download,
            _digest(replacement.files) if replacement else "",
            submission.warnings,
        )
        if earlier and predates(ticket, earlier):
            setback = Setback(ticket.digest, "older")
            return self._keep(earlier, replace(earlier, setback=setback), replacement)
        if earlier and self._settled(ticket, earlier):
            self.unchanged += 1
            return None
        if failure:
            self._finish(ticket, failure)
            return None
        return ticket, self._job(ticket, files)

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
        ticket = replace(
            amended,
            digest=digest_of((self.terms.basis, _digest(files))),
            basis=self.terms.basis,
            replacement=_digest(replacement.files),
            setback=None,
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
            current = replace(ticket, result=earlier.result, copied=earlier.copied)
            if ticket.upload == earlier.upload:
                current = replace(current, download=earlier.download)
            self._amend(earlier, successor(current, earlier))
            return True
        setback = earlier.setback
        return setback is not None and (setback.digest, setback.cause) == (ticket.digest, "missing")

    def _amend(self, outline: Record, amended: Record) -> None:
        if amended != outline:
            self.folder.save(replace(amended, result=self._whole(outline).result))

    def _whole(self, outline: Record) -> Record:
        return self.folder.record(outline.student.id) or outline

    def _job(self, ticket: Ticket, files: Mapping[str, bytes]) -> Job:
        own = f"/{ticket.student.id}" if self.assignment.cases_per_student else ""
        return Job(self.assignment, self.seed + own, files)

    def _finish(self, ticket: Ticket, result: Result) -> None:
        copied = self.public.copied_by(result.staff.sources) if self.public and result.staff else ""
        earlier = self.known.get(ticket.student.id)
        if earlier and earlier.result.status == "graded" != result.status:
            earlier = self._whole(earlier)
        record = successor(replace(ticket, result=result, copied=copied), earlier)
        self.folder.save(record)
        self.graded += 1
        self.failed += result.status == "error"
        # Now, while the workers are busy, and not in one long step after they have finished.
        entry = entry_of(record, self.terms)
        refresh_page(self.folder.path, self.terms, entry, result_line(entry))

    def _no_grade(self, status: Status, reason: str) -> Result:
        return Result(status, None, self.assignment.about.max_score, reason=reason)


def _digest(files: Mapping[str, bytes], failure: Result | None = None) -> str:
    contents = [(name, digest_of(files[name])) for name in sorted(files)]
    return digest_of((contents, failure.reason if failure else ""))
