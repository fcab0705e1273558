"""What students handed in, kept by content, so that the desk does not need the download."""

from __future__ import annotations

import os
from collections.abc import Collection, Mapping
from pathlib import Path

from grader.core.errors import InputError
from grader.core.files import digest_of, write_atomically


class Uploads:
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
