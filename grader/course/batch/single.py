"""Grading one student again, from the files that the output folder keeps."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from grader.core.errors import InputError
from grader.core.files import digest_of
from grader.core.results import Result
from grader.course.batch.coordinator import grader_digest, grading_digest
from grader.course.batch.jobs import Job, job_for
from grader.course.decisions.mends import Mend
from grader.course.similarity import PublicCode
from grader.course.store.folder import OutputFolder
from grader.course.store.records import Record, RunSettings


def regraded(
    folder: OutputFolder,
    settings: RunSettings,
    record: Record,
    mend: Mend | None,
    run: Callable[[Job], Result],
) -> Record:
    """The record as it would be with this mend, or with none. Nothing is saved."""
    if not record.files:
        raise InputError("no files are kept for this student; run `grader grade` again first")
    assignment, seed = folder.recall_assignment(settings), folder.seed()
    basis = replace(settings.basis, grader=grader_digest())
    if seed is None or (assignment.digest(), digest_of(seed)) != (basis.assignment, basis.seed):
        raise InputError(
            "the assignment or its seed has changed since the class was graded; "
            "run `grader grade` again first"
        )
    files = {path: folder.uploads.read(digest) for path, digest in record.files.items()}
    files = mend.over(files) if mend else files
    result = run(job_for(assignment, seed, record.student.id, files))
    if result.status == "error":
        raise InputError(f"the grader failed: {result.reason}")
    if mend and result.status != "graded":
        raise InputError(f"that leaves nothing to grade: {result.reason}")
    copied = record.copied
    if result.staff and record.result.status != "graded":
        copied = PublicCode(assignment.starter).copied_by(result.staff.sources)
    return replace(
        record,
        digest=grading_digest(basis, files),
        basis=basis,
        mend=digest_of(mend.effect) if mend else "",
        result=result,
        copied=copied,
    )
