"""Turning whatever a student returned, raised or printed into bounded plain data."""

from __future__ import annotations

import numbers
import os
from collections.abc import Mapping, Sequence, Set
from itertools import islice
from traceback import walk_tb
from types import FrameType
from typing import Any

_DEPTH = 200
MOST_ITEMS = 150_000
_FRAMES = 8


def plain(value: Any) -> Any:
    """JSON's types as they are and other sequences as lists. The rest is tagged:
    {"dict": [[key, value], ...]}, {"set": [...]} or {"repr": "..."}."""
    budget = MOST_ITEMS

    def convert(value: Any, depth: int) -> Any:
        nonlocal budget
        budget -= 1
        if budget < 0 or depth > _DEPTH:
            raise OverflowError
        if value is None or (kind := type(value)) in (float, bool):
            return value
        if kind in (list, tuple):
            return [convert(item, depth + 1) for item in value[:MOST_ITEMS]]
        if isinstance(value, str):
            budget -= len(value)
            if budget < 0:
                raise OverflowError
            return str.__str__(value)
        if kind is int or isinstance(value, numbers.Integral):
            return int(value) if abs(int(value)) < 1 << 256 else {"repr": "<a huge number>"}
        if isinstance(value, Sequence) and not isinstance(value, bytes):
            return [convert(item, depth + 1) for item in islice(value, MOST_ITEMS)]
        if isinstance(value, numbers.Real) or type(value).__name__ == "Decimal":
            return float(value)
        if isinstance(value, Mapping):
            return {
                "dict": [convert(pair, depth + 1) for pair in islice(value.items(), MOST_ITEMS)]
            }
        if isinstance(value, Set):
            return {"set": [convert(item, depth + 1) for item in islice(value, MOST_ITEMS)]}
        if type(value).__module__.startswith("numpy") and getattr(value, "size", 0) < MOST_ITEMS:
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


def place_of(frame: FrameType, line: int, folder: str) -> tuple[str, int, str]:
    """The file, line and function of a frame whose code lies in the student's `folder`."""
    file = frame.f_code.co_filename[len(folder) + 1 :].replace(os.sep, "/")
    return file[:200], line, frame.f_code.co_name[:100]


def describe_error(error: BaseException, folder: str) -> dict[str, Any]:
    """The exception, with the innermost frames that lie in the student's own `folder`."""
    frames: list[tuple[str, int, str]] = []
    for frame, line in walk_tb(error.__traceback__):
        if frame.f_code.co_filename.startswith(folder):
            place = place_of(frame, line, folder)
            if place not in frames[-_FRAMES:]:
                frames.append(place)
    try:
        text = str(error)[:500].replace(folder + os.sep, "")
    except Exception:
        text = "(its message cannot be printed)"
    return {"type": type(error).__name__[:100], "text": text, "frames": frames[-_FRAMES:]}
