"""Keeping work that depends only on the grader's code and a task's rules, between runs.

Nothing here may come from a seed or a student's code. An entry that is absent, damaged or cannot be
written is simply made again, so no result depends on the cache.
"""

from __future__ import annotations

import contextlib
import hashlib
import os
import pickle
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from grader.core.files import write_atomically

T = TypeVar("T")

# A folder, or "off".
CACHE_VARIABLE = "GRADER_CACHE"
_MOST_ENTRIES = 10_000
_CODE = (
    "reference",
    "grader/core",
    "grader/sandbox/child",
    "grader/contract",
    "grader/diagnosis",
    "grader/domains",
)
_SUFFIX = ".cached"


def folder() -> Path | None:
    if not os.path.isfile(__file__):
        return None  # A kit runs from an archive, and leaves nothing on a student's computer.
    if chosen := os.environ.get(CACHE_VARIABLE):
        return None if chosen == "off" else Path(chosen)
    from platformdirs import user_cache_path  # Late, as a kit does not carry it.

    usual = user_cache_path("search-grader", appauthor=False, opinion=False)
    return usual if usual.is_absolute() else None  # It is relative where there is no home folder.


class Cache(NamedTuple):
    """A group of entries. `key` must cover all that they depend on, apart from the grader's own
    code. With no key, nothing is kept."""

    key: str | None

    def get_or_make(self, label: str, make: Callable[[], T]) -> T:
        found: T | None = self.get(label)
        if found is None:
            found = make()
            self.put(label, found)
        return found

    def get(self, label: str) -> Any:
        with contextlib.suppress(Exception):
            if (path := self._path(label)) and _is_ours(path):
                content = path.read_bytes()
                checksum, pickled = content[:32], content[32:]
                if checksum == _checksum(path, pickled):
                    return pickle.loads(pickled)
        return None

    def put(self, label: str, value: object) -> None:
        with contextlib.suppress(OSError):
            if path := self._path(label):
                path.parent.mkdir(0o700, parents=True, exist_ok=True)
                pickled = pickle.dumps(value)
                write_atomically(path, _checksum(path, pickled) + pickled, private=True)
                _discard_the_oldest(path.parent)

    def _path(self, label: str) -> Path | None:
        if self.key is None or (place := folder()) is None:
            return None
        digest = hashlib.sha256(_code_digest() + f"{label} {self.key}".encode("utf-8", "replace"))
        return place / f"{digest.hexdigest()[:40]}{_SUFFIX}"


@cache
def _discard_the_oldest(place: Path) -> None:
    """Once in a process."""
    entries = list(place.glob(f"*{_SUFFIX}"))
    if len(entries) > _MOST_ENTRIES:
        for oldest in sorted(entries, key=os.path.getmtime)[: -_MOST_ENTRIES // 2]:
            oldest.unlink(missing_ok=True)


def _checksum(path: Path, pickled: bytes) -> bytes:
    return hashlib.sha256(path.name.encode() + pickled).digest()


def _is_ours(path: Path) -> bool:
    """Reading a pickle can run code, so one that another user could have written is not read."""
    status = path.stat()
    is_private = os.name == "nt" or (status.st_uid == os.getuid() and not status.st_mode & 0o022)
    return is_private and path.is_file()


@cache
def _code_digest() -> bytes:
    top, digest = Path(__file__).parents[2], hashlib.sha256(sys.version.encode())
    for package in _CODE:
        for where, folders, names in os.walk(top / package):
            folders[:] = sorted(name for name in folders if name != "__pycache__")
            for name in sorted(name for name in names if name.endswith(".py")):
                with open(os.path.join(where, name), "rb") as file:
                    digest.update(name.encode() + file.read())
    return digest.digest()
