"""Writing files safely.

A write is atomic: a reader, or a crash, finds the old file or the new one and never half. Files
with grades, seeds or hidden cases are kept from other users of the machine, and out of Git.
"""

from __future__ import annotations

import contextlib
import errno
import hashlib
import os
import re
import stat
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import BinaryIO

PARTIAL_SUFFIX = ".partial"
IN_USE = "it is open in another program, or read-only; close it there and run this again"

GITIGNORE = ".gitignore"

# Between retries. A virus scanner, an indexer or a file synchroniser holds a file only briefly.
_PAUSES_SECONDS = (0.01, 0.05, 0.2, 0.5)


class InUse(PermissionError):
    """Windows lets nobody replace, move or remove a file that a program has open."""


def patiently(step: Callable[[], object], path: Path) -> None:
    """Run a step that replaces, moves or removes `path`. Retry, and at last raise `InUse`."""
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


def describe_os_error(error: OSError) -> str:
    """The file and the cause. Windows's own message for a file in use gives no advice."""
    cause = error.strerror or str(error)
    if not error.filename:
        return cause
    if os.name == "nt" and isinstance(error, PermissionError) and os.path.isfile(error.filename):
        cause = IN_USE
    return f"{error.filename}: {cause}"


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
    """A distinct file name for each id, even where file names ignore case and accents."""
    is_plain = re.fullmatch(r"[a-z0-9][a-z0-9_.-]{0,79}", student_id)
    if is_plain and not _WINDOWS_DEVICES.fullmatch(student_id):
        return student_id
    readable = re.sub(r"[^\w-]+", "_", student_id).strip("_-")[:40]
    return f"{readable}~{digest_of(student_id)[:10]}"


def digest_of(value: object) -> str:
    """The SHA-256 of bytes, or of plain data whose `ascii()` is the same in every run."""
    return hashlib.sha256(value if isinstance(value, bytes) else ascii(value).encode()).hexdigest()


def make_private_folder(folder: Path) -> None:
    """The first call also makes everything that is already in the folder private."""
    restrict_to_owner(folder)
    if _add_to_gitignore(folder, "*"):
        for parent, folders, files in os.walk(folder):
            for name in (*folders, *files):
                restrict_to_owner(Path(parent, name))


def ignore_in_git(path: Path) -> None:
    """Add it to the .gitignore beside it, which also works for a repository made later."""
    name = re.sub(r"([\\*?\[ ])", r"\\\1", path.name).replace("\n", "?")
    # In a shared folder such as /tmp, that file can be another user's.
    with contextlib.suppress(PermissionError):
        _add_to_gitignore(path.parent, f"/{name}")


def restrict_to_owner(path: Path) -> None:
    """Failure is ignored, as some disks, such as USB sticks, have no file modes."""
    with contextlib.suppress(OSError):
        mode = path.lstat().st_mode
        if not stat.S_ISLNK(mode) and mode & 0o077:
            path.chmod(mode & 0o700)


def _add_to_gitignore(folder: Path, pattern: str) -> bool:
    """Returns whether the pattern is new there."""
    path, line = folder / GITIGNORE, os.fsencode(pattern)
    content = path.read_bytes() if path.is_file() else b""
    if line in content.splitlines():
        return False
    separator = b"\n" if content and not content.endswith(b"\n") else b""
    with path.open("ab") as file:
        file.write(separator + line + b"\n")
    return True
