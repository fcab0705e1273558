"""The one folder that a child may write to. It holds the student's own files too."""

from __future__ import annotations

import errno
import os
import shutil
import tempfile
from functools import partial
from pathlib import Path

from grader.core.files import patiently, remove
from grader.sandbox.child.limits import MOST_BYTES

FULL = "the disk of the temporary folder is full; free some space, or point TMPDIR at another"
NO_ROOM = (errno.ENOSPC, errno.EDQUOT)
_PROBE = bytes(1 << 16)


def create() -> str:
    return os.path.realpath(tempfile.mkdtemp(prefix="grader-"))


def has_some_room(folder: str) -> bool:
    return shutil.disk_usage(folder).free >= len(_PROBE)


def has_promised_room(folder: str) -> bool:
    """Whether there is room for all that a child may write. A file is written to check, as
    the free space says nothing of quotas or of inodes."""
    try:
        with tempfile.TemporaryFile(dir=folder) as probe:
            probe.write(_PROBE)
    except OSError:
        return False
    return shutil.disk_usage(folder).free >= MOST_BYTES


def empty(folder: str) -> None:
    """Remove all that a dead child left, however deep it is and whatever its modes.

    Nested folders are moved up to the top, so that no path grows long and nothing recurses.
    """
    while entries := list(os.scandir(folder)):
        for entry in entries:
            if not entry.is_dir(follow_symlinks=False):
                _remove(entry.path)
                continue
            os.chmod(entry.path, 0o700)
            for inner in list(os.scandir(entry.path)):
                if inner.is_dir(follow_symlinks=False):
                    os.chmod(inner.path, 0o700)
                    os.rename(inner.path, os.path.join(folder, os.urandom(8).hex()))
                else:
                    _remove(inner.path)
            patiently(partial(os.rmdir, entry.path), Path(entry.path))


def _remove(path: str) -> None:
    if os.name == "nt" and not os.path.islink(path):  # There, a read-only file cannot be removed.
        os.chmod(path, 0o600)
    remove(Path(path))
