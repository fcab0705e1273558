"""The output folder's layout, its lock, and reading and writing what it keeps."""

from __future__ import annotations

import contextlib
import json
import os
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError

from grader.assignment.loading import (
    SEED_FILE,
    Assignment,
    bundled_folder,
    load_assignment,
    read_seed,
    resembles_adjustments,
)
from grader.core.errors import InputError
from grader.core.files import (
    PARTIAL_SUFFIX,
    digest_of,
    file_stem,
    make_private_folder,
    remove,
    write_atomically,
)
from grader.core.results import FORMAT, Result, Student, json_default
from grader.core.tables import is_workbook
from grader.core.tasks import About
from grader.core.text import plural
from grader.course.decisions.ledger import VERSION, Ledger, Values
from grader.course.store.old_formats import as_stored, converted_ledger, converted_record
from grader.course.store.records import BEHIND, Published, Record, RunSettings, record_stem

T = TypeVar("T")

_LOCK_WAIT_SECONDS = 3
_ADJUSTMENTS_COPY = "adjustments-as-applied"
# These do not make a folder someone else's.
_HARMLESS = {".ds_store", "thumbs.db", "desktop.ini", ".gitkeep", ".gitignore"}


class Damaged(InputError):
    """A file of the output folder that no longer parses."""


@dataclass(frozen=True)
class _Versioned:
    format: int = FORMAT


_adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)


def _read(kind: type[T], path: Path) -> T:
    content = path.read_bytes()
    # A newer format may not fit `kind`, and must not be taken for damage and overwritten.
    for attempt in (kind, _Versioned):
        with contextlib.suppress(ValidationError):
            stored: T = _adapter(attempt).validate_json(content)
            if getattr(stored, "format", FORMAT) > FORMAT:
                raise InputError(f"{path} was written by a newer search-grader; upgrade this one")
            if attempt is kind:
                return stored
    raise Damaged(f"{path} is damaged; run `grader grade` again to rebuild it")


def _write(path: Path, value: object, *, durable: bool = True) -> None:
    text = json.dumps(value, default=json_default, ensure_ascii=False, allow_nan=False)
    write_atomically(path, text, durable=durable, private=True)


@contextlib.contextmanager
def locked(path: Path, wait_seconds: float, if_taken: str) -> Iterator[None]:
    """Raises `InputError` if another process has the lock. `if_taken` says what that is doing."""
    from filelock import FileLock, Timeout

    lock = FileLock(path, timeout=wait_seconds, mode=0o600)
    try:
        lock.acquire()
    except Timeout:
        raise InputError(f"{if_taken}; wait for it to end") from None
    try:
        yield
    finally:
        lock.release()


class OutputFolder:
    """`feedback/` is for students. `staff/` holds the seed and the records, and is not."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.staff = path / "staff"
        self.feedback = path / "feedback"
        self.ledger = Ledger(self.staff / "desk.sqlite3")
        self.uploads = Uploads(self.staff / "uploads")
        self._records = self.staff / "records"
        self._settings = self.staff / "search-grader.json"
        self._published = self.staff / "published.json"
        self._lock = self.staff / "search-grader.lock"

    @property
    def adjustments_copy(self) -> Path:
        """The adjustments file as it was last applied."""
        workbook = self.staff / f"{_ADJUSTMENTS_COPY}.xlsx"
        return workbook if workbook.exists() else workbook.with_suffix(".csv")

    def keep_adjustments(self, content: bytes) -> None:
        earlier = self.adjustments_copy
        path = earlier.with_suffix(".xlsx" if is_workbook(content) else ".csv")
        write_atomically(path, content, durable=True, private=True)
        if earlier != path:
            remove(earlier)

    def open_ledger(self, settings: RunSettings) -> None:
        """Refuses a database that has lost decisions. `settings` are those of the last run."""
        self.ledger.expected = max(self.ledger.expected, self.published().known_action)
        self.ledger.latest()
        if self.ledger.version() != VERSION:
            self.ledger = converted_ledger(self.ledger, settings, self.records(), self.uploader)

    def about(self) -> About:
        """The assignment that was graded here."""
        return self.settings().about

    def settings(self) -> RunSettings:
        if not self._settings.is_file():
            raise InputError(f"{self.path} is not a folder that `grader grade --out` wrote")
        return _read(RunSettings, self._settings)

    def settings_version(self) -> object:
        """Changes whenever a run begins or ends."""
        status = self._settings.stat()
        return status.st_ino, status.st_mtime_ns, status.st_size

    def earlier_settings(self, about: About) -> RunSettings:
        """The last run's settings, or blank ones. Refuses a folder of another assignment's."""
        self._refuse_if_foreign()
        try:
            settings = self.settings() if self._settings.exists() else RunSettings(about)
        except Damaged:
            if self.adjustments_copy.exists():
                return RunSettings(about, adjustments=self.remember(self.adjustments_copy))
            return RunSettings(about)
        if settings.about.name != about.name:
            raise InputError(
                f"{self.path} holds the results of {settings.about.name}, not {about.name}; choose "
                f'another --out or, if it was only renamed, set name = "{settings.about.name}" '
                "at the top of assignment.toml"
            )
        return settings

    def save_settings(self, settings: RunSettings) -> None:
        _write(self._settings, settings)

    @contextlib.contextmanager
    def claim(self, about: About, wait_seconds: float = _LOCK_WAIT_SECONDS) -> Iterator[None]:
        """Create the folder, or take up an earlier run's, and keep other runs out meanwhile."""
        self._refuse_if_foreign()
        self.staff.mkdir(mode=0o700, parents=True, exist_ok=True)
        with locked(self._lock, wait_seconds, f"another run is using {self.path}"):
            settings = self.earlier_settings(about)
            make_private_folder(self.path)
            for folder in (self.path, self.staff, self._records, self.feedback):
                for leftover in folder.glob(f".{'[0-9a-f]' * 12}{PARTIAL_SUFFIX}"):
                    leftover.unlink()
            if not self._settings.exists():
                self.save_settings(settings)
            self._records.mkdir(mode=0o700, exist_ok=True)
            self.feedback.mkdir(mode=0o700, exist_ok=True)
            yield

    def _refuse_if_foreign(self) -> None:
        if not self.path.exists() or self._settings.exists() or self._lock.exists():
            return
        if not self.path.is_dir():
            raise InputError(f"{self.path} is a file; give --out a folder")
        for entry in self.path.iterdir():
            # A run that was killed at its very start leaves only `staff`, with nothing finished.
            is_staff = entry == self.staff and entry.is_dir()
            begun = is_staff and all(each.suffix == PARTIAL_SUFFIX for each in entry.iterdir())
            is_harmless = entry.name.lower() in _HARMLESS or resembles_adjustments(entry)
            if not (begun or is_harmless or self._settings.exists()):
                raise InputError(
                    f"{self.path} is not empty and was not made by the grader; choose another --out"
                )

    def remember(self, path: Path | None) -> str:
        """The path relative to this folder, so that it stays right when both are moved together."""
        if path is None:
            return ""
        try:
            return Path(os.path.relpath(os.path.realpath(path), self.path.resolve())).as_posix()
        except ValueError:  # Another drive.
            return str(path.resolve())

    def recall(self, remembered: str) -> Path | None:
        return Path(os.path.normpath(self.path.resolve() / remembered)) if remembered else None

    def remember_assignment(self, assignment: Assignment) -> str:
        if assignment.folder.resolve().parent == bundled_folder():
            return f":{assignment.folder.name}"
        return self.remember(assignment.folder)

    def recall_assignment(self, settings: RunSettings) -> Assignment:
        where = settings.assignment
        path = bundled_folder() / where[1:] if where.startswith(":") else self.recall(where)
        if path is None or not path.is_dir():
            raise InputError(
                f"{self.path} does not know where its assignment is; run `grader grade` again"
            )
        return load_assignment(path)

    def graded_with(self, settings: RunSettings) -> tuple[Assignment, str]:
        """The last run's assignment and seed. Raises `InputError` if either has changed since."""
        assignment, seed, basis = self.recall_assignment(settings), self.seed(), settings.basis
        if seed is None or (assignment.digest(), digest_of(seed)) != (basis.assignment, basis.seed):
            raise InputError(
                "the assignment or its seed has changed since the class was graded; "
                "run `grader grade` again first"
            )
        return assignment, seed

    def seed(self) -> str | None:
        return read_seed(self.staff)

    def keep_seed(self, seed: str) -> None:
        """The seed that this replaces is kept too, as some results may rest on it."""
        path, history = self.staff / SEED_FILE, self.staff / "earlier-seeds.txt"
        earlier = path.read_bytes() if path.exists() else b""
        if earlier == (content := f"{seed}\n".encode(errors="replace")):
            return
        if earlier.strip():
            seeds = history.read_bytes() if history.exists() else b""
            write_atomically(history, seeds + earlier.strip() + b"\n", durable=True, private=True)
        write_atomically(path, content, durable=True, private=True)

    def published(self) -> Published:
        try:
            return _read(Published, self._published)
        except (Damaged, FileNotFoundError):
            return Published()

    def set_published(self, published: Published) -> None:
        _write(self._published, published)

    def note(self, name: str) -> list[str]:
        """The words of a small file of the desk's, which no grade depends on."""
        try:
            return (self.staff / name).read_text("ascii").split()
        except (OSError, ValueError):
            return []

    def keep_note(self, name: str, words: Sequence[str]) -> None:
        if list(words) != self.note(name):
            with contextlib.suppress(OSError):
                write_atomically(self.staff / name, "\n".join([*words, ""]), private=True)

    def page(self, student_id: str) -> Path:
        return self.feedback / f"{file_stem(student_id)}.html"

    def record_path(self, student_id: str) -> Path:
        return self._records / f"{record_stem(student_id)}.json"

    def record(self, student_id: str) -> Record | None:
        path = self.record_path(student_id)
        return converted_record(_read(Record, path)) if path.exists() else None

    def uploader(self, record: Record, desk: Values) -> Record | None:
        """The partner whose work counts for this student, who has none that was graded."""
        if "partner" not in desk or record.result.status != "missing":
            return None
        try:
            return self.record(desk["partner"])
        except Damaged:
            return None

    def records(self) -> Iterator[Record]:
        """One at a time, so that a class of any size fits in memory. A damaged record is given
        as an `error` with no digest, so that it costs nobody else their grade."""
        names = os.listdir(self._records) if self._records.is_dir() else []
        stems = (name[:-5] for name in names if name.endswith(".json") and name[0] != ".")
        ids = cache(lambda: {record_stem(each): each for each in self.published().scores})
        for stem in sorted(stems, key=lambda stem: (stem.casefold(), stem)):
            try:
                record = converted_record(_read(Record, self._records / f"{stem}.json"))
            except Damaged:
                reason = (
                    f"staff/records/{stem}.json is damaged; grade the download that holds this "
                    "work again or, if there is none, delete that file"
                )
                result = Result("error", None, self._max_score(), reason=reason)
                record = Record(Student(ids().get(stem, stem)), "", result=result)
            # Any other name is a copy, such as a file synchroniser leaves after a conflict.
            if record_stem(record.student.id) == stem:
                yield record

    def _max_score(self) -> float:
        try:
            return self.about().max_score
        except InputError:
            return 0

    def save(self, record: Record) -> None:
        """Only replacing a record waits for the disk: a first one that a power cut spoils is
        found damaged, and graded again."""
        path = self.record_path(record.student.id)
        _write(path, as_stored(record), durable=path.exists())


class Uploads:
    """What students handed in, kept by content, so that the desk does not need the download."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def keep(self, files: Mapping[str, bytes]) -> dict[str, str]:
        """Returns each file's digest, by which it can be read."""
        digests: dict[str, str] = {}
        for name in sorted(files):
            path = self._path / digests.setdefault(name, digest_of(files[name]))
            if not (path.is_file() and path.stat().st_size == len(files[name])):
                self._path.mkdir(mode=0o700, exist_ok=True)
                write_atomically(path, files[name], private=True)
        return digests

    def read(self, digest: str) -> bytes:
        path = self._path / digest
        if path.is_file() and digest_of(content := path.read_bytes()) == digest:
            return content
        path.unlink(missing_ok=True)
        raise InputError("the copy of this file is gone; run `grader grade` again to restore it")

    def discard_all_but(self, digests: Collection[str]) -> None:
        for name in os.listdir(self._path) if self._path.is_dir() else ():
            if name not in digests:
                (self._path / name).unlink()


def restore_decisions(folder: OutputFolder, *, accept_loss: bool) -> list[str]:
    """Recover from a deleted, damaged or outdated database, by keeping whichever of it and its
    backup has more. `folder` must be claimed. Returns what to tell the user."""
    ledger, published = folder.ledger, folder.published()
    own, backed_up = ledger.readable(), Ledger(ledger.backup).readable()
    saves = max(own, backed_up)
    lost = max(published.known_action, ledger.backed_up()) - saves
    if lost > 0 and not accept_loss:
        raise InputError(
            f"neither {ledger.path} nor {ledger.backup} has the last {plural(lost, 'save')}; put "
            "back a copy of your own, or add --accept-loss to go on without them"
        )
    kept = None
    if backed_up > own:
        kept = ledger.restore()
        lines = [f"Restored {plural(saves, 'save')} from {ledger.backup}."]
    elif own:
        lines = [f"{ledger.path} holds {plural(own, 'save')}, and its backup has no more."]
    else:
        kept = ledger.set_aside()
        lines = ["There are no decisions to restore."]
    if kept:
        lines.append(f"The file that was there is now {kept}.")
    if lost > 0:
        if backed_up < saves or not saves:
            remove(ledger.backup)
        folder.set_published(replace(published, action=BEHIND, decided=saves))
        lines.append(f"The last {plural(lost, 'save')} could not be restored; check the grades.")
    return lines
