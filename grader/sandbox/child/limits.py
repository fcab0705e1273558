"""The limits on a child's files, and on how much it may keep in its folder."""

from __future__ import annotations

import contextlib
import os

FILE_BYTES = 16 << 20
OPEN_FILES = 1024
MOST_BYTES = 64 << 20
MOST_ENTRIES = 2000
# Past this, what is written to an ordinary file is dropped, so that a log never reaches the limit.
LOG_BYTES = 48 << 20
_DEEPEST = 40


def overflows(folder: str, most_bytes: int = MOST_BYTES) -> bool:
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
                        # On Windows the entry's own size is stale while the file is open.
                        size += os.lstat(entry.path).st_size
                    if entry.is_dir(follow_symlinks=False):
                        pending.append((entry.path, depth + 1))
                    if size > most_bytes or entries > MOST_ENTRIES or depth > _DEEPEST:
                        return True
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError:
            return True
    return False
