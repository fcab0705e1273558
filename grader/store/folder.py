"""The output folder's layout, its lock and its records."""

from __future__ import annotations

import contextlib
import hashlib
import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError

from grader.assignment.seeds import SEED_FILE, read_seed
from grader.errors import InputError
from grader.files import PARTIAL_SUFFIX, write_atomically
from grader.results import FORMAT, Result, Student, json_default
from grader.suite import About

T = TypeVar("T")

_LOCK_WAIT_SECONDS = 2
_WINDOWS_DEVICES = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?")


@dataclass(frozen=True)
class Record:
    """`digest` covers the submission, the assignment, the seed and the grader's version."""

    student: Student
    digest: str
    result: Result
    format: int = FORMAT


@dataclass(frozen=True)
class _Marker:
    about: About
    format: int = FORMAT


def file_stem(student_id: str) -> str:
    """A name of its own for each id, even where file names ignore case and accents."""
    if re.fullmatch(r"[a-z0-9][a-z0-9_.-]{0,79}", student_id) and not _WINDOWS_DEVICES.fullmatch(
        student_id
    ):
        return student_id
    readable = re.sub(r"[^\w-]+", "_", student_id).strip("_-")[:40]
    return f"{readable}~{hashlib.sha256(student_id.encode(errors='replace')).hexdigest()[:10]}"


_adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)


def _read(kind: type[T], path: Path) -> T:
    try:
        stored: T = _adapter(kind).validate_json(path.read_bytes())
    except ValidationError:
        raise InputError(f"{path} is damaged; delete it and grade again") from None
    return stored


class OutputFolder:
    """`feedback/` is for students. `staff/` holds the seed and the records, and is not."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.staff = path / "staff"
        self.feedback = path / "feedback"
        self._records = self.staff / "records"
        self._marker = self.staff / "search-grader.json"
        self._lock = self.staff / "search-grader.lock"

    def about(self) -> About:
        """The assignment that was graded here."""
        if not self._marker.is_file():
            raise InputError(f"{self.path} is not a folder that `grader grade --out` wrote")
        marker = _read(_Marker, self._marker)
        if marker.format > FORMAT:
            raise InputError(f"{self.path} was written by a newer search-grader; upgrade this one")
        return marker.about

    @contextlib.contextmanager
    def claim(self, about: About) -> Iterator[None]:
        """Create the folder, or take up an earlier run's, and keep other runs out meanwhile."""
        from filelock import FileLock, Timeout

        self._refuse_if_foreign()
        self.staff.mkdir(mode=0o700, parents=True, exist_ok=True)
        lock = FileLock(self._lock, timeout=_LOCK_WAIT_SECONDS)
        try:
            lock.acquire()
        except Timeout:
            raise InputError(f"another run is using {self.path}; wait for it to end") from None
        try:
            if self._marker.exists() and (earlier := self.about().name) != about.name:
                raise InputError(
                    f"{self.path} holds the results of {earlier}; choose another --out"
                )
            write_atomically(self._marker, _as_json(_Marker(about)), durable=True)
            for folder in (self.path, self.staff, self._records, self.feedback):
                folder.mkdir(exist_ok=True)
                for leftover in folder.glob(f".*{PARTIAL_SUFFIX}"):
                    leftover.unlink()
            yield
        finally:
            lock.release()

    def _refuse_if_foreign(self) -> None:
        if not self.path.exists() or self._marker.exists() or self._lock.exists():
            return
        if not self.path.is_dir():
            raise InputError(f"{self.path} is a file; give --out a folder")
        # A run that was killed at its very start leaves only an empty `staff`.
        if any(entry != self.staff for entry in self.path.rglob("*")):
            raise InputError(
                f"{self.path} is not empty and was not made by the grader; choose another --out"
            )

    def seed(self) -> str | None:
        return read_seed(self.staff)

    def keep_seed(self, seed: str) -> None:
        write_atomically(self.staff / SEED_FILE, seed + "\n", durable=True, private=True)

    def page(self, student_id: str) -> Path:
        return self.feedback / f"{file_stem(student_id)}.html"

    def record(self, student_id: str) -> Record | None:
        path = self._records / f"{file_stem(student_id)}.json"
        return _read(Record, path) if path.exists() else None

    def records(self) -> Iterator[Record]:
        """One at a time, so that a class of any size fits in memory."""
        for path in sorted(self._records.glob("*.json"), key=lambda path: path.stem.casefold()):
            yield _read(Record, path)

    def save(self, record: Record) -> None:
        path = self._records / f"{file_stem(record.student.id)}.json"
        write_atomically(path, _as_json(record), durable=True)


def _as_json(value: object) -> str:
    return json.dumps(value, default=json_default, ensure_ascii=False, allow_nan=False)
