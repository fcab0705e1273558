"""What every export shares: the summary that it prints, its scaling of scores, and its writing.

An export is private, and never overwrites a file that the grader did not write.
"""

from __future__ import annotations

import contextlib
import json
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from decimal import ROUND_HALF_UP, Decimal
from pathlib import Path

from grader.core.errors import InputError
from grader.core.files import file_stem, ignore_in_git, make_private_folder, write_atomically
from grader.core.results import Entry
from grader.core.tables import csv_for_spreadsheets
from grader.core.tasks import About
from grader.core.text import listing, number, plural, printable
from grader.lms.matching import label
from grader.pages.phrases import awaited

CHANGED = "Existing scores that change"
UNMATCHED = "Not matched, so left out"
UNGRADED = "No score, so left out"
UNMARKED = "Not fully marked, so held back"
LEFT_ALONE = "Left alone"
UNSCORED = "Written with no score"
ABSENT = "In the gradebook, with no submission matched"

MARKER = ".search-grader-files"
_MOST_NAME_BYTES = 120


@dataclass
class Summary:
    """A few sentences, then lists of people under headings."""

    sentences: list[str] = field(default_factory=list)
    lists: dict[str, list[str]] = field(default_factory=dict)

    def add(self, heading: str, *lines: object) -> None:
        self.lists.setdefault(heading, []).extend(" ".join(str(line).split()) for line in lines)

    def hold_back(self, who: object, entry: Entry) -> None:
        """List an entry that is left out because it has no score."""
        self.add(UNMARKED if entry.marking.pending else UNGRADED, f"{who}: {why_ungraded(entry)}")

    def __str__(self) -> str:
        lines = list(self.sentences)
        for heading, items in self.lists.items():
            if items:
                lines += ["", f"{heading} ({len(items)}):", *(f"  {item}" for item in items)]
        return printable("\n".join(lines))


def why_ungraded(entry: Entry) -> str:
    if entry.marking.pending:
        return f"{listing([awaited(each) for each in entry.marking.pending])} still to mark"
    if entry.result.status == "error":
        return "the grader failed; grade again"
    if entry.adjustment and entry.adjustment.reasons:
        return " ".join(entry.adjustment.reasons)
    return entry.result.reason or "nothing to grade"


def without_evidence(entries: Iterable[Entry]) -> list[Entry]:
    """Without the part for staff, so that a class fits in memory and no hidden case can leak."""
    return [replace(entry, result=replace(entry.result, staff=None)) for entry in entries]


def scaling(about: About, maximum: float) -> list[str]:
    """A sentence that says how scores are scaled, or none if they are not."""
    if maximum == about.total:
        return []
    ours, theirs = number(about.total), number(maximum)
    return [f"Scores were scaled: the assignment is out of {ours}, and that counts as {theirs}."]


def scaled(entry: Entry, maximum: float) -> float:
    """The score out of a gradebook's maximum, to two places, with halves rounded up."""
    assert entry.score is not None
    score, ours, theirs = (Decimal(str(n)) for n in (entry.score, entry.max_score, maximum))
    return float((score * theirs / ours).quantize(Decimal("0.01"), ROUND_HALF_UP))


def refuse_unless_replaceable(path: Path, is_ours: Callable[[Path], bool]) -> None:
    """Refuse a path that holds anything but an earlier export. Make its folder if need be."""
    if path.is_dir():
        raise InputError(f"{path} is a folder; give --out the name of a file")
    if path.exists() and not (path.is_file() and (path.stat().st_size == 0 or is_ours(path))):
        raise InputError(
            f"{path} exists and is not an earlier export of this kind; choose another --out"
        )
    path.parent.mkdir(parents=True, exist_ok=True)


def write_file(path: Path, content: bytes, signature: bytes) -> None:
    """An existing file is replaced only if it starts with `signature`."""

    def is_ours(existing: Path) -> bool:
        with existing.open("rb") as file:
            return file.read(len(signature)) == signature

    refuse_unless_replaceable(path, is_ours)
    write_atomically(path, content, private=True)
    ignore_in_git(path)


class OwnFolder:
    """A folder whose marker file says what it is for and then lists, a line each, the files
    written there. Only those are ever replaced or removed."""

    def __init__(self, path: Path, purpose: str) -> None:
        self.path = path
        self._purpose = purpose
        self._marker = path / MARKER
        self._earlier = self._read_marker()
        self._kept: set[str] = set()

    def has(self, name: str) -> bool:
        return name in self._earlier and self._place(name).is_file()

    def keep(self, name: str) -> None:
        self._kept.add(name)

    def write(self, name: str, content: bytes) -> None:
        place = self._place(name)
        if name not in self._earlier | self._kept:
            if place.exists():
                raise InputError(f"{place} was not written by the grader; move it and run again")
            # Listed first, so that a run that is cut short leaves no file unaccounted for.
            with self._marker.open("a", encoding="ascii") as marker:
                marker.write(json.dumps(name) + "\n")
        place.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        write_atomically(place, content, private=True)
        self.keep(name)

    @contextlib.contextmanager
    def filling(self) -> Iterator[OwnFolder]:
        """On success, the files of earlier runs that were neither written nor kept are removed."""
        self.path.mkdir(parents=True, exist_ok=True)
        self._write_marker(self._earlier)
        make_private_folder(self.path)
        yield self
        for name in self._earlier - self._kept:
            place = self._place(name)
            place.unlink(missing_ok=True)
            with contextlib.suppress(OSError):
                for folder in place.parents[: name.count("/")]:
                    folder.rmdir()
        self._write_marker(self._kept)

    def _read_marker(self) -> set[str]:
        if not self.path.exists():
            return set()
        if not self.path.is_dir():
            raise InputError(f"{self.path} is a file; give --out a folder")
        if not any(self.path.iterdir()):
            return set()
        with contextlib.suppress(FileNotFoundError, ValueError):
            purpose, *names = map(json.loads, self._marker.read_bytes().splitlines())
            if purpose == self._purpose:
                return set(map(str, names))
        raise InputError(
            f"{self.path} is not empty and does not hold {self._purpose} from an earlier run; "
            "choose another --out"
        )

    def _write_marker(self, names: set[str]) -> None:
        lines = map(json.dumps, (self._purpose, *sorted(names)))
        write_atomically(self._marker, "\n".join(lines) + "\n", private=True)

    def _place(self, name: str) -> Path:
        place = self.path / name
        if not place.resolve().is_relative_to(self.path.resolve()):
            raise InputError(f"{place} leads outside {self.path}; choose another --out")
        return place


def file_name(text: str) -> str:
    """One part of a path that every system accepts. A long one loses its middle."""
    name = re.sub(r'[\x00-\x1f\x7f/\\:*?"<>|\ud800-\udfff]+', "_", text).rstrip(". ") or "_"
    if len(encoded := name.encode()) > _MOST_NAME_BYTES:
        half = _MOST_NAME_BYTES // 2
        name = (encoded[:half] + encoded[-half:]).decode(errors="ignore")
    return name


def write_sources(entries: Iterable[Entry], out: Path) -> Summary:
    """A folder for each submission, with its graded Python under the assignment's file names."""
    summary, index = Summary(), [["folder", "id", "name"]]
    with OwnFolder(out, "exported sources").filling() as folder:
        for entry in entries:
            student, staff = entry.student, entry.result.staff
            if not (staff and staff.sources):
                summary.add("No source, so left out", f"{label(student)}: {why_ungraded(entry)}")
                continue
            stem = file_stem(student.id)
            for name, source in staff.sources.items():
                folder.write(f"{stem}/{name}", source.encode(errors="replace"))
            index.append([stem, student.id, student.name])
        folder.write("index.csv", csv_for_spreadsheets(index))
    summary.sentences = [f"Wrote the sources of {plural(len(index) - 1, 'submission')} to {out}."]
    return summary
