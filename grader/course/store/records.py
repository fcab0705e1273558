"""What the output folder keeps: a record per student, and the settings of the latest run."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any

from grader.core.files import digest_of, file_stem
from grader.core.results import FORMAT, Concern, Result, Student
from grader.core.tasks import About
from grader.core.times import LatePolicy
from grader.course.decisions.scores import Decision
from grader.submission.reading import is_code


@dataclass(frozen=True)
class Basis:
    """A digest of each input that a whole class shares.

    Records store a digest of the `repr`, so this class and its fields must keep their names.
    """

    assignment: str = ""
    seed: str = ""
    grader: str = ""


@dataclass(frozen=True)
class RejectedAttempt:
    """A later attempt that was not allowed to replace a grade.

    cause  `error` or `missing` for its status, or `older` if it predates the graded upload
    log    the traceback, for an `error`
    """

    digest: str
    cause: str
    reason: str = ""
    log: str = ""


@dataclass(frozen=True)
class KeptUpload:
    """What a student handed in at one time, whether or not it is what was graded.

    files       the digest of each file in `Uploads`, by path
    left_out    for each file that could not be kept, why
    attachment  the highest of Canvas's attachment ids, which rise with time; or 0
    download    a digest of the path that it was read from
    """

    files: dict[str, str]
    left_out: dict[str, str] = field(default_factory=dict)
    submitted_at: str | None = None
    late: bool | None = None
    attachment: int = 0
    download: str = ""

    @property
    def digest(self) -> str:
        return digest_of((sorted(self.files.items()), sorted(self.left_out.items())))[:16]


@dataclass(frozen=True)
class PendingRecord:
    """One student's upload, as far as it is known before grading.

    digest       covers the files that are graded and the `basis`
    upload       a digest of what the student handed in; empty if they have handed in nothing
    download     a digest of the path that the upload was read from
    replacement  a digest of the instructor's replacement file, if one is graded
    warnings     what intake said of the upload
    files        the digest of each file in `Uploads`, by path: before any fix at the desk
    mend         a digest of that fix's effect, if one is graded
    entries      the upload's names in its download
    history      every upload of the student's, oldest first
    """

    student: Student
    digest: str
    basis: Basis = Basis()
    upload: str = ""
    download: str = ""
    replacement: str = ""
    warnings: tuple[str, ...] = ()
    files: dict[str, str] = field(default_factory=dict)
    mend: str = ""
    entries: tuple[str, ...] = ()
    history: tuple[KeptUpload, ...] = ()

    @property
    def work(self) -> str:
        """A digest of all the files, or "" where an earlier release kept none."""
        return digest_of(sorted(self.files.items())) if self.files else ""

    @property
    def code(self) -> str:
        return code_digest(self.files)

    def with_result(self, result: Result, copied: str = "") -> Record:
        known = {each.name: getattr(self, each.name) for each in fields(PendingRecord)}
        return Record(**known, result=result, copied=copied)


@dataclass(frozen=True, kw_only=True)
class Record(PendingRecord):
    """One student's upload and its result.

    copied          the public file that this one nearly repeats
    superseded      the digest and score of each earlier upload, oldest first
    before_upgrade  the score and the maximum that an earlier grader gave the same files, for as
                    long as that is better than the result
    setback         the latest attempt, if it was not allowed to replace this result
    """

    result: Result
    copied: str = ""
    superseded: tuple[tuple[str, float | None], ...] = ()
    before_upgrade: tuple[float, float] | None = None
    setback: RejectedAttempt | None = None
    format: int = FORMAT

    @property
    def is_absence(self) -> bool:
        return self.result.status == "missing" and not self.upload


@dataclass(frozen=True)
class SharedConcern:
    """A concern that `students` of the `graded` have. `example` is that of `example_id`."""

    example: Concern
    example_id: str
    students: int
    graded: int


@dataclass(frozen=True)
class RunSettings:
    """All that turns records into grades, so that reports need nothing outside the folder.

    adjustments, roster  the files last used, as `OutputFolder.remember` writes paths
    remarks              by id, a warning for a student who seems to be here under two ids
    shared               the concerns that most of the class has
    assignment           its folder, written likewise, or a bundled one's name after a colon
    made_on              by id and key, the facts that each of `decisions` was made on
    starter              a digest of each file that students were given
    holds_late_work      whether late work with no time waits for staff. False in old folders
    finished             false from the start of a run until its reports are written
    """

    about: About
    basis: Basis = Basis()
    late: LatePolicy | None = None
    decisions: dict[str, Decision] = field(default_factory=dict)
    adjustments: str = ""
    roster: str = ""
    remarks: dict[str, str] = field(default_factory=dict)
    shared: tuple[SharedConcern, ...] = ()
    finished: bool = True
    assignment: str = ""
    made_on: dict[str, dict[str, dict[str, Any]]] = field(default_factory=dict)
    starter: tuple[str, ...] = ()
    holds_late_work: bool = False
    format: int = FORMAT


# No action of the desk's has this number, so reports that claim it are always written again.
BEHIND = -1


@dataclass(frozen=True)
class Published:
    """What the reports last said: each id's grade, a digest of grades.csv, and the latest of
    the desk's actions that they include. `decided` is the latest action that there was."""

    scores: dict[str, float | None] = field(default_factory=dict)
    table: str = ""
    action: int = 0
    decided: int = 0

    @property
    def known_action(self) -> int:
        return max(self.action, self.decided)


def code_digest(files: Mapping[str, str]) -> str:
    """A digest of the code alone. `files` has each file's digest, by path."""
    return digest_of([(path, files[path]) for path in sorted(files) if is_code(path)])


def file_version(name: str, text: str) -> str:
    """Identifies one version of a file, so that a comment on a line stays with that version."""
    return digest_of((name, text))[:12]


def record_stem(student_id: str) -> str:
    """A record's file name. It is ASCII, because some disks and archivers respell accents."""
    return file_stem(student_id).encode("ascii", "replace").decode().replace("?", "_")


# The `digest` of a partner who is in no download and on no roster.
ADDED_AT_THE_DESK = digest_of("absent")
