"""Turning whatever a student returned, raised or printed into bounded plain data."""

from __future__ import annotations

import io
import numbers
import os
from collections.abc import Mapping, Sequence, Set
from itertools import islice
from typing import Any

from grader.sandbox.child.wire import EXCERPT_CHARACTERS

_DEPTH = 200
_BUDGET = 150_000
_FRAMES = 8


def plain(value: Any) -> Any:
    """JSON's types as they are and other sequences as lists. The rest is tagged:
    {"dict": [[key, value], ...]}, {"set": [...]} or {"repr": "..."}."""
    budget = _BUDGET

    def convert(value: Any, depth: int) -> Any:
        nonlocal budget
        budget -= 1
        if budget < 0 or depth > _DEPTH:
            raise OverflowError
        if value is None or type(value) in (float, bool):
            return value
        if isinstance(value, str):
            budget -= len(value)
            return str.__str__(value) if budget >= 0 else convert(None, depth)
        if isinstance(value, int | numbers.Integral):
            return int(value) if abs(int(value)) < 1 << 256 else {"repr": "<a huge number>"}
        if isinstance(value, list | tuple | Sequence) and not isinstance(value, bytes):
            return [convert(item, depth + 1) for item in islice(value, _BUDGET)]
        if isinstance(value, numbers.Real) or type(value).__name__ == "Decimal":
            return float(value)
        if isinstance(value, Mapping):
            return {"dict": [convert(pair, depth + 1) for pair in islice(value.items(), _BUDGET)]}
        if isinstance(value, Set):
            return {"set": [convert(item, depth + 1) for item in islice(value, _BUDGET)]}
        if type(value).__module__.startswith("numpy") and getattr(value, "size", 0) < _BUDGET:
            return convert(value.tolist(), depth + 1)
        budget -= 200
        return {"repr": _without_address(repr(value)[:200])}

    try:
        return convert(value, 0)
    except (OverflowError, RecursionError):
        return {"repr": f"<a huge {type(value).__name__[:50]}>"}
    except Exception:
        return {"repr": f"<an unprintable {type(value).__name__[:50]}>"}


def _without_address(text: str) -> str:
    """Addresses differ between runs, and results must not."""
    before, found, _ = text.partition(" at 0x")
    return before + ">" if found else text


def describe_error(error: BaseException, folder: str) -> dict[str, Any]:
    """The exception, with the innermost frames that lie in the student's own `folder`."""
    frames: list[tuple[str, int, str]] = []
    trace = error.__traceback__
    while trace is not None:
        code = trace.tb_frame.f_code
        if code.co_filename.startswith(folder):
            file = code.co_filename[len(folder) + 1 :].replace(os.sep, "/")
            frame = (file[:200], trace.tb_lineno, code.co_name[:100])
            if frame not in frames[-_FRAMES:]:
                frames.append(frame)
        trace = trace.tb_next
    try:
        text = str(error)[:500].replace(folder + os.sep, "")
    except Exception:
        text = "(its message cannot be printed)"
    return {"type": type(error).__name__[:100], "text": text, "frames": frames[-_FRAMES:]}


class Excerpt(io.TextIOBase):
    """Stands in for stdout and stderr, and keeps the start of what is printed."""

    encoding = "utf-8"

    def __init__(self) -> None:
        self._text = ""
        self.buffer = open(os.devnull, "wb")  # noqa: SIM115

    def write(self, text: str) -> int:
        if len(self._text) <= EXCERPT_CHARACTERS:
            self._text += text[: EXCERPT_CHARACTERS + 1]
        return len(text)

    def take(self) -> str:
        text, self._text = self._text, ""
        return text[: EXCERPT_CHARACTERS + 1]

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 1

    def close(self) -> None:
        """A student's `sys.stdout.close()` must not break the next case."""

    def reconfigure(self, **settings: object) -> None:
        """Windows users call this to print Unicode, which works here already."""
