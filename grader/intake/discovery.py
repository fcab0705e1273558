"""Splitting a class's download into submissions."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from grader.errors import InputError
from grader.intake.reading import read_submission
from grader.results import Student

__all__ = ["Submission", "discover", "read_submission"]


@dataclass(frozen=True)
class Submission:
    """`load` reads the files only when they are wanted, and may raise `Refused`.

    warnings  sentences for the instructor
    absent    the student is on the roster and has nothing in this download
    """

    student: Student
    load: Callable[[], Mapping[str, bytes]]
    warnings: tuple[str, ...] = ()
    absent: bool = False


def discover(
    path: Path,
    roster: Path | None = None,
    *,
    expected_files: Sequence[str] = (),
    ignore: Sequence[Path] = (),
) -> list[Submission]:
    """Every submission in a class's download, with distinct ids."""
    if not path.is_dir():
        raise InputError(f"{path} is not a folder")
    found = [
        Submission(
            Student(entry.name if entry.is_dir() else entry.stem), partial(read_submission, entry)
        )
        for entry in sorted(path.iterdir())
        if entry.is_dir() or entry.suffix == ".py"
    ]
    if not found:
        raise InputError(f"{path} holds no submissions")
    return found
