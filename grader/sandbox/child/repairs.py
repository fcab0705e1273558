"""Repairing the typos in Python text that have only one meaning, such as curly quotes.

No repair adds or removes a line, and none is tried on text that compiles.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from grader.sandbox.child.scanner import replace_in_code

# The kinds of repair. The worker has a sentence for each.
SPACES, QUOTES, FENCE, MAGIC, TABS = "spaces", "quotes", "fence", "magic", "tabs"

_WIDE = "\u00a0\u1680\u202f\u205f\u3000" + "".join(map(chr, range(0x2000, 0x200B)))
_INVISIBLE = "\u00ad\u200b\u200c\u200d\u200e\u200f\u202a\u202b\u202c\u2028\u2029\u2060\ufeff"
PLAIN_SPACES = str.maketrans(_WIDE, " " * len(_WIDE), _INVISIBLE)
_DOUBLE, _SINGLE = "\u201c\u201d\u201e\u201f", "\u2018\u2019\u201a\u201b"
STRAIGHT_QUOTES = str.maketrans(_DOUBLE + _SINGLE, '"' * 4 + "'" * 4)

# Patterns stay text until they are used, as most files need none.
_PASTED = (
    rf"(?P<long>[{_DOUBLE}][{_DOUBLE}\"]{{2}}[\s\S]*?[{_DOUBLE}\"]{{3}})"
    rf"|(?P<short>[{_DOUBLE}][^\n{_DOUBLE}\"]*[{_DOUBLE}\"]"
    rf"|[{_SINGLE}](?:[^\n{_SINGLE}']|\u2019(?=\w))*[{_SINGLE}'])"
    rf"|(?P<space>[{_WIDE}{_INVISIBLE}]+)"
)
_FENCE = r"\s*(```+|~~~+)[ \w+-]*(#.*)?"
_MAGIC = (
    r"(%%?|\?\??)[A-Za-z_]|!(?!=)|[\w.*]+\?\??[ \t]*$|\w[\w, ]{0,80}=[ \t]*[%!]"
    r"|(pip3?|conda)[ \t]+(un)?install\b"
)
_RUN = r"%run[ \t]+(?:-i[ \t]+)?(?:\./)?([A-Za-z_]\w*)\.(?:py|ipynb)\b"
TIMED = r"%time[ \t]+"


def without_pasted_characters(text: str) -> tuple[str, list[tuple[str, int]]]:
    """Repair odd spaces and curly quotes outside strings and comments. Also returns each kind of
    repair that was made, with its first line."""
    first_at: dict[str, int] = {}

    def repaired(found: re.Match[str]) -> str:
        piece = found[0]
        if found["space"]:
            first_at.setdefault(SPACES, found.start())
            return piece.translate(PLAIN_SPACES)
        first_at.setdefault(QUOTES, found.start())
        quote = piece[: 3 if found["long"] else 1].translate(STRAIGHT_QUOTES)
        return quote + piece[len(quote) : -len(quote)] + quote

    plain = replace_in_code(_PASTED, repaired, text)
    return plain, [(kind, text.count("\n", 0, at) + 1) for kind, at in first_at.items()]


def repaired_line(line: str) -> tuple[str, str] | None:
    """For a line at which Python reports an error: the kind of repair, and the repaired line."""
    code = line.lstrip(" \t")
    indent = line[: len(line) - len(code)]
    if re.fullmatch(_FENCE, line):
        return FENCE, ""
    if timed := re.match(TIMED, code):
        return MAGIC, indent + code[timed.end() :]
    if python := python_for_magic(code, indented=bool(indent)):
        return MAGIC, indent + python
    for kind, table in ((SPACES, PLAIN_SPACES), (QUOTES, STRAIGHT_QUOTES)):
        if line.translate(table) != line:
            return kind, line.translate(table)
    return None


def python_for_magic(code: str, *, indented: bool) -> str:
    """The Python for a notebook's shell command or magic, or "" if this line is neither."""
    if script := re.match(_RUN, code):
        return "pass" if indented else f"from {script[1]} import *"
    return "pass" if re.match(_MAGIC, code) else ""


def readings_of_tabs(lines: list[str]) -> Iterator[list[str]]:
    """The lines as editors with the usual tab widths show them."""
    codes = [line.lstrip(" \t") for line in lines]
    for width in (2, 4, 8):
        yield [
            line[: len(line) - len(code)].expandtabs(width) + code
            for line, code in zip(lines, codes, strict=True)
        ]
