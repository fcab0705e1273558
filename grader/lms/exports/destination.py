"""Writing an export privately, and without overwriting what the grader did not write."""

from __future__ import annotations

import contextlib
import json
import re
from collections.abc import Callable, Iterator
from pathlib import Path

from grader.core.errors import InputError
from grader.core.files import write_atomically
from grader.core.privacy import ignore_in_git, make_private_folder

MARKER = ".search-grader-files"


def refuse_unless_replaceable(path: Path, is_ours: Callable[[Path], bool]) -> None:
    """Also makes the folder that the file goes in."""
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
        self._earlier = self._listed()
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
        self._list(self._earlier)
        make_private_folder(self.path)
        yield self
        for name in self._earlier - self._kept:
            place = self._place(name)
            place.unlink(missing_ok=True)
            with contextlib.suppress(OSError):
                for folder in place.parents[: name.count("/")]:
                    folder.rmdir()
        self._list(self._kept)

    def _listed(self) -> set[str]:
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

    def _list(self, names: set[str]) -> None:
        lines = map(json.dumps, (self._purpose, *sorted(names)))
        write_atomically(self._marker, "\n".join(lines) + "\n", private=True)

    def _place(self, name: str) -> Path:
        place = self.path / name
        if not place.resolve().is_relative_to(self.path.resolve()):
            raise InputError(f"{place} leads outside {self.path}; choose another --out")
        return place


def file_name(text: str, most_bytes: int = 120) -> str:
    """One part of a path that every system accepts. A long one loses its middle."""
    name = re.sub(r'[\x00-\x1f\x7f/\\:*?"<>|\ud800-\udfff]+', "_", text).rstrip(". ") or "_"
    if len(encoded := name.encode()) > most_bytes:
        name = (encoded[: most_bytes // 2] + encoded[-most_bytes // 2 :]).decode(errors="ignore")
    return name
