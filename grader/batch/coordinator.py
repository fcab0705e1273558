"""Deciding who needs grading, and saving each result the moment that it arrives."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

import grader
import reference
from grader.assignment.loading import Assignment
from grader.batch.jobs import Job
from grader.intake.discovery import Submission
from grader.intake.selection import Refused
from grader.results import Result, Student
from grader.store.folder import OutputFolder, Record


class Ticket(NamedTuple):
    student: Student
    digest: str
    earlier: Result | None


# Runs jobs somewhere, and gives back each one's ticket exactly once, with its result.
Executor = Callable[[Iterable[tuple[Ticket, Job]]], Iterator[tuple[Ticket, Result]]]


@dataclass
class Changes:
    graded: int = 0
    unchanged: int = 0
    # (student, earlier score, new score)
    moved: list[tuple[Student, float | None, float | None]] = field(default_factory=list)


@cache
def grader_digest() -> str:
    """Of the code itself, as installs from git can differ under one version number."""
    digest = hashlib.sha256()
    for package in (grader, reference):
        for path in sorted(Path(str(package.__file__)).parent.rglob("*.py")):
            digest.update(path.read_bytes())
    return digest.hexdigest()


def grade_class(
    assignment: Assignment,
    submissions: Sequence[Submission],
    folder: OutputFolder,
    seed: str,
    execute: Executor,
    advance: Callable[[], None] = lambda: None,
) -> Changes:
    """`folder` must be claimed. Records of students who are not in `submissions` stay."""
    changes = Changes()
    shared_inputs = grader_digest(), assignment.digest(), seed

    def finish(ticket: Ticket, result: Result) -> None:
        folder.save(Record(ticket.student, ticket.digest, result))
        changes.graded += 1
        if ticket.earlier is not None and ticket.earlier.score != result.score:
            changes.moved.append((ticket.student, ticket.earlier.score, result.score))
        advance()

    def jobs() -> Iterator[tuple[Ticket, Job]]:
        for submission in submissions:
            student, refusal = submission.student, ""
            try:
                files = submission.load()
            except Refused as error:
                files, refusal = {}, str(error)
            earlier = folder.record(student.id)
            digest = _digest((*shared_inputs, refusal), files)
            ticket = Ticket(student, digest, earlier.result if earlier else None)
            if earlier and earlier.digest == digest and earlier.result.status != "error":
                if earlier.student != student:
                    folder.save(replace(earlier, student=student))
                changes.unchanged += 1
                advance()
            elif refusal:
                finish(ticket, Result("missing", None, assignment.about.max_score, reason=refusal))
            else:
                own_seed = f"{seed}/{student.id}" if assignment.cases_per_student else seed
                yield ticket, Job(assignment, own_seed, files)

    for ticket, result in execute(jobs()):
        finish(ticket, result)
    return changes


def _digest(inputs: Sequence[str], files: Mapping[str, bytes]) -> str:
    contents = [(name, hashlib.sha256(files[name]).hexdigest()) for name in sorted(files)]
    return hashlib.sha256(ascii((inputs, contents)).encode()).hexdigest()
