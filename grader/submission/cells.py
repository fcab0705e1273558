"""One notebook cell as plain Python. Standard library only."""

from __future__ import annotations

import re
import textwrap
from typing import NamedTuple

from grader.sandbox.child.mending import STRING, TIMED, in_place_of_magic

_MARK = re.compile(rf"#.*|{STRING}|\\\n|[(\[{{}}\])\n]")
_INDENT = re.compile(rf"([ \t]*)(?:{TIMED})?")
_MAGIC_LINES = re.compile(r"(?:.*\\\n)*.*\n?")


class Cell(NamedTuple):
    """`text` has as many lines as the cell. `open_lines` are those, from 1, that a comment cannot
    follow, as a string or a `\\` runs on."""

    text: str
    open_lines: frozenset[int]


def plain_cell(source: str) -> Cell:
    """Each shell command or magic becomes `pass`, but for `%time` and `%run`."""
    if source.lstrip("\n")[:1] in (" ", "\t"):
        source = textwrap.dedent(source)
    pieces: list[str] = []
    open_lines: set[int] = set()
    position, line = 0, 1
    while position < len(source):
        opening = _INDENT.match(source, position)
        assert opening is not None
        indent, start = opening[1], opening.end()
        magic = _MAGIC_LINES.match(source, start)
        assert magic is not None
        if stand_in := in_place_of_magic(magic[0].partition("\n")[0], indented=bool(indent)):
            position = magic.end()
            text = f"{stand_in}  # " + magic[0].rstrip("\n").replace("\n", "\n# ") + "\n"
        else:
            position = _end_of_statement(source, start, line, open_lines)
            text = source[start:position]
        pieces += indent, text.replace("\x00", " ")
        line += text.count("\n")
    return Cell("".join(pieces), frozenset(open_lines))


def _end_of_statement(source: str, start: int, line: int, open_lines: set[int]) -> int:
    depth = 0
    for mark in _MARK.finditer(source, start):
        piece, breaks = mark[0], mark[0].count("\n")
        depth += (piece in ("(", "[", "{")) - (piece in (")", "]", "}"))
        if piece != "\n":
            open_lines.update(range(line, line + breaks))
        elif depth <= 0:
            return mark.end()
        line += breaks
    return len(source)
