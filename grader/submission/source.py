"""What a student's Python defines and imports, found without parsing it.

As in the sandbox's scanner, no text can crash these patterns or make them slow.
"""

from __future__ import annotations

import contextlib
import re
from collections.abc import Iterator
from typing import NamedTuple

from grader.core.decoding import decode
from grader.sandbox.child import scanner
from grader.sandbox.child.repairs import PLAIN_SPACES

_COOKIE = re.compile(r"\A((?:[ \t]*(?:#.*)?\n)??[ \t]*#.{0,200}?coding[:=][ \t]*)([-\w.]+)", re.A)
_ASCII = bytes(range(32, 127)) + b"\\u0041\n"
_NOT_SOURCE = {
    "%PDF": "is a PDF",
    "PK\x03\x04": "is a zip or an office document",
    "Rar!": "is a RAR archive",
    "{\\rtf": "is rich text",
    "<!doctype": "is a web page",
    "<html": "is a web page",
}

_BLOCK_START = re.compile(r"\n(?=[^\s)\]}])")
_BINDING = re.compile(r"(?:async +)?(def|class)[ \t]+(\w+)|(\w+)[ \t]*(?::[^=\n]{0,200})?=(?!=)")
_PLACEHOLDER_LINE = re.compile(
    r"""[rRuU]?""|pass|\.\.\.|return|return None(, ?None)?|raise NotImplementedError(\(.*\))?"""
    r"""|(util\.)?raiseNotDefined\(\)"""
)
_IMPORT = re.compile(
    r"(?:^|[;:])[ \t]*(?:from[ \t]+([\w.]+)[ \t]+)?import\b[ \t]*(\([^()]*|[^\n;]*)", re.M
)


class Import(NamedTuple):
    """`names` are those taken from the module, as it spells them and as they are bound."""

    module: str
    names: tuple[tuple[str, str], ...] = ()


def python_text(content: bytes) -> str:
    """Decode a file, in the encoding that it declares if that fits. The text declares UTF-8."""
    text = decode(content).rstrip("\x00\x1a")
    if not (cookie := _COOKIE.match(text)):
        return text
    # A byte-order mark or UTF-16 shows that an editor saved it anew, whatever the comment says.
    if content.startswith(text[:2].encode("ascii", "replace")):
        with contextlib.suppress(LookupError, ValueError, Warning):
            if cookie[2].lower() != "idna" and _ASCII.decode(cookie[2]) == _ASCII.decode():
                text = decode(content.decode(cookie[2]).encode()).rstrip("\x00\x1a")
    return _COOKIE.sub(r"\1utf-8", text)


def why_not_source(text: str) -> str:
    start = text[:200].lstrip()
    for mark, what in _NOT_SOURCE.items():
        if start.lower().startswith(mark.lower()):
            return f"{what}, not Python source"
    if "\x00" in text:
        return "is damaged, or is not text"
    return "" if text.strip() else "is empty"


def bare(text: str) -> str:
    """The code without its comments, with every string emptied and continued lines joined."""
    if not text.isascii():
        text = text.translate(PLAIN_SPACES)
    # A string that one cell of a notebook leaves open does not run on into the next.
    cells = (scanner.strip_comments(cell, empty_strings=True) for cell in scanner.split_cells(text))
    return "\n".join(cells).replace("\\\n", " ")


def without_comments(text: str) -> str:
    """A form that is the same for files which differ only in comments and blank lines."""
    lines = scanner.strip_comments(text).split("\n")
    return "\n".join(line.rstrip() for line in lines if line.strip())


def definitions(code: str) -> dict[str, bool]:
    """Each name that `bare` code binds at its top level, and whether any binding of it is more
    than a starter's placeholder."""
    found: dict[str, bool] = {}
    for block in _BLOCK_START.split(code):
        if binding := _BINDING.match(block):
            name = binding[2] or binding[3]
            found[name] = found.get(name, False) or binding[1] != "def" or _does_something(block)
    return found


def _does_something(function: str) -> bool:
    depth = 0
    for mark in re.finditer(r"[(\[{}\]):]", function):
        depth += scanner.NESTING.get(mark[0], 0)
        if mark[0] == ":" and not depth:
            body = filter(None, map(str.strip, function[mark.end() :].split("\n")))
            return not all(map(_PLACEHOLDER_LINE.fullmatch, body))
    return True


def imports(code: str) -> Iterator[Import]:
    """Every import in `bare` code, however deeply indented. A relative one keeps its dots."""
    for statement in _IMPORT.finditer(code):
        parts = [part.split() for part in statement[2].lstrip("(").split(",")]
        names = tuple((words[0], words[-1]) for words in parts if words)
        if statement[1]:
            yield Import(statement[1], names)
        else:
            yield from (Import(module) for module, _ in names)
