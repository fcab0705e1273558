"""Turning numbers and other people's text into something safe to show."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

# Control characters but tab and newline, bidirectional overrides, and lone surrogates.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """The text with whatever a terminal would act on written out as an escape."""
    return _UNPRINTABLE.sub(lambda match: ascii(match.group())[1:-1], text)


def clip(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def number(value: float) -> str:
    if value in (float("inf"), float("-inf")):
        return "∞" if value > 0 else "-∞"
    return f"{value + 0:.15g}"


def percent(share: float) -> str:
    """Rounded down, so that a share just short of a threshold does not seem to reach it."""
    return f"{number(int(1000 * share + 1e-9) / 10)}%"


def plural(count: int, noun: str, many: str = "") -> str:
    if count == 1:
        return f"{count} {noun}"
    return f"{count} {many or noun + 's'}"


def listing(items: Sequence[str], joiner: str = "and") -> str:
    """As in "a, b and c"."""
    if len(items) < 2:
        return "".join(items)
    return f"{', '.join(items[:-1])} {joiner} {items[-1]}"


def listing_of_first(items: Sequence[str], most: int) -> str:
    """As in "a, b and 3 more"."""
    rest = [f"{len(items) - most} more"] if len(items) > most else []
    return listing([*items[:most], *rest])


def as_code(text: str, length: int) -> str:
    """Made safe to put between backticks."""
    return clip(printable(text), length).replace("`", "'")


def shown(answer: Any, length: int = 120) -> str:
    """A returned value, as `grader.sandbox.child.plain` encodes it, written as Python."""
    return as_code(_python(answer), length)


def _python(value: Any) -> str:
    if isinstance(value, list):
        return "[" + ", ".join(map(_python, value)) + "]"
    match value:
        case {"dict": [*pairs]} if all(isinstance(p, list) and len(p) == 2 for p in pairs):
            return "{" + ", ".join(f"{_python(key)}: {_python(item)}" for key, item in pairs) + "}"
        case {"set": [*items]}:
            return "{" + ", ".join(map(_python, items)) + "}"
        case {"repr": str(text)}:
            return " ".join(text.split())
    return repr(value)


def spreadsheet_text(text: str) -> str:
    """A cell that no spreadsheet will take for a formula."""
    return "'" + text if text.lstrip().startswith(("=", "+", "-", "@")) else text
