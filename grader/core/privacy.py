"""Keeping grades, seeds and hidden cases from other users of the machine, and out of Git."""

from __future__ import annotations

import contextlib
import os
import re
import stat
from pathlib import Path

GITIGNORE = ".gitignore"


def make_private_folder(folder: Path) -> None:
    """The first time, whatever it already holds is made private too."""
    restrict_to_owner(folder)
    if _add_to_gitignore(folder, "*"):
        for parent, folders, files in os.walk(folder):
            for name in (*folders, *files):
                restrict_to_owner(Path(parent, name))


def ignore_in_git(path: Path) -> None:
    """By a line in the .gitignore beside it, which also serves a repository that is made later."""
    name = re.sub(r"([\\*?\[ ])", r"\\\1", path.name).replace("\n", "?")
    # In a shared folder such as /tmp, that file can be another user's.
    with contextlib.suppress(PermissionError):
        _add_to_gitignore(path.parent, f"/{name}")


def restrict_to_owner(path: Path) -> None:
    """Some disks, such as a USB stick's, have no modes to set."""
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
