"""Splitting a class's download into submissions."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from grader.errors import InputError
from grader.results import Student


@dataclass(frozen=True)
class Submission:
    """`load` reads the files only when they are wanted, and may raise `Refused`."""

    student: Student
    load: Callable[[], Mapping[str, bytes]]


def read_submission(path: Path) -> Mapping[str, bytes]:
    """One student's folder or file, as files by relative path."""
    if not path.exists():
        raise InputError(f"{path} does not exist")
    if path.is_file():
        return {path.name: path.read_bytes()}
    return {p.relative_to(path).as_posix(): p.read_bytes() for p in sorted(path.rglob("*.py"))}


def discover(path: Path) -> list[Submission]:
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
