"""Reading text as editors and spreadsheets save it."""

from __future__ import annotations

import contextlib
from pathlib import Path

from grader.core.errors import InputError

# With more code pages to choose from, a short file's José is read as Josй.
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")

# A warning for each staff file that was not Unicode. The command prints them as it ends.
encoding_notes: dict[Path, str] = {}


def encoding_of(content: bytes) -> str:
    # Nearly every file is UTF-8, and chardet is slow to load.
    if b"\0" not in content[:4]:
        with contextlib.suppress(UnicodeDecodeError):
            content.decode("utf-8")
            return "utf-8"
    import chardet

    found = chardet.detect(
        content, max_bytes=len(content), compat_names=False, include_encodings=_ENCODINGS
    )
    return found["encoding"] or "cp1252"


def staff_file_encoding(content: bytes, path: Path) -> str:
    """Like `encoding_of`, but adds a warning if the encoding is only an assumption."""
    if (encoding := encoding_of(content)) == "cp1252":
        encoding_notes[path] = (
            f"{path} is not Unicode, so it was read as Windows-1252. If its letters come out "
            "wrong, save it as UTF-8 (in Excel, “CSV UTF-8”) and run this again."
        )
    return encoding


def decode(content: bytes, encoding: str | None = None) -> str:
    """The text, with no byte-order mark and with every line ending in a bare newline."""
    text = content.decode(encoding or encoding_of(content), "replace").lstrip("\ufeff")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}") from None


def read_text(path: Path) -> str:
    content = read_bytes(path)
    return decode(content, staff_file_encoding(content, path))
