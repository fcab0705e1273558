"""What the output folder keeps: a record per student, and the terms of the latest run."""

from __future__ import annotations

import hashlib
import re
from dataclasses import dataclass, field

from grader.decisions.applying import Decision
from grader.decisions.lateness import LatePolicy
from grader.results import FORMAT, Result, Student
from grader.suite import About

_WINDOWS_DEVICES = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?")


@dataclass(frozen=True)
class Basis:
    """A digest of each input that a whole class shares."""

    assignment: str = ""
    seed: str = ""
    grader: str = ""


@dataclass(frozen=True)
class Setback:
    """A later attempt that was not allowed to replace a grade.

    cause  `error` or `missing` for its status, or `older` if it predates the graded upload
    """

    digest: str
    cause: str
    reason: str = ""


@dataclass(frozen=True)
class Record:
    """One student's computed result.

    digest       covers the files that were graded and the `basis`
    upload       a digest of what the student handed in; empty if they have handed in nothing
    download     a digest of the path that the upload was read from
    replacement  a digest of the instructor's replacement file, if one was graded
    warnings     what intake said of the upload
    copied       the public file that this one nearly repeats
    superseded   the digest and score of each earlier upload, oldest first
    """

    student: Student
    digest: str
    result: Result
    basis: Basis = Basis()
    upload: str = ""
    download: str = ""
    replacement: str = ""
    warnings: tuple[str, ...] = ()
    copied: str = ""
    superseded: tuple[tuple[str, float | None], ...] = ()
    setback: Setback | None = None
    format: int = FORMAT

    @property
    def is_absence(self) -> bool:
        return self.result.status == "missing" and not self.upload


@dataclass(frozen=True)
class Terms:
    """All that turns records into grades, so that reports need nothing outside the folder.

    adjustments, roster  the files last used, as `OutputFolder.remember` writes paths
    remarks              by id, what comparing the students with each other brought up
    finished             false from the start of a run until its reports are written
    """

    about: About
    basis: Basis = Basis()
    late: LatePolicy | None = None
    decisions: dict[str, Decision] = field(default_factory=dict)
    adjustments: str = ""
    roster: str = ""
    remarks: dict[str, str] = field(default_factory=dict)
    finished: bool = True
    format: int = FORMAT


@dataclass(frozen=True)
class Published:
    """What the reports last said: each id's grade, and a digest of grades.csv."""

    scores: dict[str, float | None] = field(default_factory=dict)
    table: str = ""


def file_stem(student_id: str) -> str:
    """A name of its own for each id, even where file names ignore case and accents."""
    if re.fullmatch(r"[a-z0-9][a-z0-9_.-]{0,79}", student_id) and not _WINDOWS_DEVICES.fullmatch(
        student_id
    ):
        return student_id
    readable = re.sub(r"[^\w-]+", "_", student_id).strip("_-")[:40]
    return f"{readable}~{digest_of(student_id)[:10]}"


def record_stem(student_id: str) -> str:
    """In ASCII, as some disks and archivers respell accents, and a record must be found again."""
    return file_stem(student_id).encode("ascii", "replace").decode().replace("?", "_")


def digest_of(value: object) -> str:
    """Of bytes, or of plain data whose `ascii` is always the same."""
    return hashlib.sha256(value if isinstance(value, bytes) else ascii(value).encode()).hexdigest()
