"""Writing files so that a reader, or a crash, finds the old one or the new one and never half."""

from __future__ import annotations

import contextlib
import errno
import hashlib
import os
import re
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import BinaryIO

PARTIAL_SUFFIX = ".partial"
IN_USE = "it is open in another program, or read-only; close it there and run this again"

# A virus scanner, an indexer or a file synchroniser soon lets go.
_PAUSES_SECONDS = (0.01, 0.05, 0.2, 0.5)


class InUse(PermissionError):
    """Windows lets nobody replace, move or remove a file that a program has open."""


def patiently(step: Callable[[], object], path: Path) -> None:
    """Take a step that replaces, moves or removes `path`, or raise `InUse`."""
    for pause in (*_PAUSES_SECONDS, 0):
        try:
            step()
        except PermissionError:
            time.sleep(pause)
        else:
            return
    raise InUse(errno.EACCES, IN_USE, str(path))


def remove(path: Path) -> None:
    patiently(lambda: path.unlink(missing_ok=True), path)


def complaint(error: OSError) -> str:
    """For a command's last line. Windows's own words for a file in use give no advice."""
    in_use = os.name == "nt" and isinstance(error, PermissionError) and error.filename
    in_use = in_use and os.path.isfile(error.filename)
    cause = IN_USE if in_use else error.strerror or error
    return ": ".join(map(str, filter(None, (error.filename, cause))))


@contextlib.contextmanager
def replacing(path: Path, *, durable: bool = False, private: bool = False) -> Iterator[BinaryIO]:
    """`durable` waits for the disk, so that the content outlives a power cut too."""
    partial = path.with_name(f".{os.urandom(6).hex()}{PARTIAL_SUFFIX}")
    mode = 0o600 if private else 0o666
    try:
        with open(partial, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            yield file
            if durable:
                file.flush()
                os.fsync(file.fileno())
        patiently(lambda: _replace(partial, path), path)
    except BaseException as error:
        with contextlib.suppress(OSError):
            partial.unlink()
        if isinstance(error, OSError) and error.filename in (None, partial, str(partial)):
            error.filename, error.filename2 = str(path), None
        raise


def _replace(partial: Path, path: Path) -> None:
    try:
        os.replace(partial, path)
    except PermissionError:
        if path.is_dir():  # Windows gives the same error for that.
            raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR)) from None
        if not path.is_file() or path.read_bytes() != partial.read_bytes():
            raise
        partial.unlink()


def write_atomically(
    path: Path, content: str | bytes, *, durable: bool = False, private: bool = False
) -> None:
    with replacing(path, durable=durable, private=private) as file:
        file.write(content.encode("utf-8", "replace") if isinstance(content, str) else content)


_WINDOWS_DEVICES = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?")


def file_stem(student_id: str) -> str:
    """A name of its own for each id, even where file names ignore case and accents."""
    if re.fullmatch(r"[a-z0-9][a-z0-9_.-]{0,79}", student_id) and not _WINDOWS_DEVICES.fullmatch(
        student_id
    ):
        return student_id
    readable = re.sub(r"[^\w-]+", "_", student_id).strip("_-")[:40]
    return f"{readable}~{digest_of(student_id)[:10]}"


def digest_of(value: object) -> str:
    """Of bytes, or of plain data whose `ascii` is always the same."""
    return hashlib.sha256(value if isinstance(value, bytes) else ascii(value).encode()).hexdigest()
