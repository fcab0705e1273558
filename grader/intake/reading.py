"""Reading one student's folder, zip or file. Standard library only."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path

from grader.errors import InputError


def read_submission(path: Path) -> Mapping[str, bytes]:
    """One student's folder or file, as files by relative path."""
    if not path.exists():
        raise InputError(f"{path} does not exist")
    if path.is_file():
        return {path.name: path.read_bytes()}
    return {p.relative_to(path).as_posix(): p.read_bytes() for p in sorted(path.rglob("*.py"))}
