"""The one folder that a child may write to. It holds the student's own files too."""

from __future__ import annotations

import contextlib
import os
import shutil
import tempfile

MOST_BYTES = 64 << 20
MOST_ENTRIES = 2000
_DEEPEST = 40


def create() -> str:
    return os.path.realpath(tempfile.mkdtemp(prefix="grader-"))


def overflows(folder: str) -> bool:
    """A folder that cannot be measured counts as too full."""
    size = entries = 0
    pending = [(folder, 0)]
    while pending:
        path, depth = pending.pop()
        try:
            with os.scandir(path) as listing:
                for entry in listing:
                    entries += 1
                    with contextlib.suppress(FileNotFoundError):
                        size += entry.stat(follow_symlinks=False).st_size
                    if entry.is_dir(follow_symlinks=False):
                        pending.append((entry.path, depth + 1))
                    if size > MOST_BYTES or entries > MOST_ENTRIES or depth > _DEEPEST:
                        return True
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError:
            return True
    return False


def empty(folder: str) -> None:
    """Remove all that a dead child left, however deep it is and whatever its modes.

    Nested folders are moved up to the top, so that no path grows long and nothing recurses.
    """
    moved = 0
    while entries := list(os.scandir(folder)):
        for entry in entries:
            if not entry.is_dir(follow_symlinks=False):
                os.unlink(entry.path)
                continue
            os.chmod(entry.path, 0o700)
            for inner in list(os.scandir(entry.path)):
                if inner.is_dir(follow_symlinks=False):
                    os.chmod(inner.path, 0o700)
                    moved += 1
                    os.rename(inner.path, os.path.join(folder, f"{os.urandom(8).hex()}-{moved}"))
            shutil.rmtree(entry.path)
