"""Scanning Python text without parsing it: its strings, comments, brackets and line ends.

A parser can crash on hostile text, and gives up at a syntax error. The scanner does neither, and
takes time in proportion to the text. Its patterns are compiled only when they are first used.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator

# How each cell of a notebook starts, once it is part of one file.
CELL = "# %% cell "
# What each bracket does to the depth of nesting.
NESTING = dict.fromkeys("([{", 1) | dict.fromkeys(")]}", -1)

# Each branch also accepts a string that is never closed, so that none has to backtrack.
_STRING = "|".join(
    [rf"{q * 3}(?:[^{q}\\]+|\\[\s\S]?|{q}(?!{q * 2}))*(?:{q * 3})?" for q in "\"'"]
    + [rf"{q}(?:[^{q}\\\n]+|\\[\s\S]?)*{q}?" for q in "\"'"]
)
_COMMENT_OR_STRING = rf"#.*|{_STRING}"
_TOKEN = rf"{_COMMENT_OR_STRING}|\\\n|[(\[{{}}\])\n]"


def tokens(text: str, start: int) -> Iterator[tuple[str, int, int]]:
    """Each comment, string, bracket, line end and escaped line end from `start` on, with the
    position where it ends and the number of brackets that are open after it."""
    depth = 0
    for found in re.compile(_TOKEN).finditer(text, start):
        depth += NESTING.get(found[0], 0)
        yield found[0], found.end(), depth


def replace_in_code(pattern: str, replacement: Callable[[re.Match[str]], str], text: str) -> str:
    """As `re.sub`, but no match starts inside a string or a comment."""

    def replaced(found: re.Match[str]) -> str:
        return found["skipped"] or replacement(found)

    return re.sub(rf"(?P<skipped>{_COMMENT_OR_STRING})|{pattern}", replaced, text)


def strip_comments(text: str, *, empty_strings: bool = False) -> str:
    def stripped(found: re.Match[str]) -> str:
        if found[0][0] == "#":
            return ""
        return '""' if empty_strings else found[0]

    return re.sub(_COMMENT_OR_STRING, stripped, text)


def split_cells(text: str) -> list[str]:
    """A converted notebook's cells, without the line ends between them."""
    return re.split(rf"\n(?={CELL})", text)
