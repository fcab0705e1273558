"""Turning a Jupyter notebook into the Python that "Run All" would run."""

from __future__ import annotations

import json
import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from grader.sandbox.child import scanner
from grader.sandbox.child.repairs import TIMED, python_for_magic
from grader.submission.items import Refused, Unreadable
from grader.submission.source import bare, definitions

MOST_CODE_CHARACTERS = 1 << 20

_CELL_MAGIC = re.compile(r"\s*%%(\w+)(.*)")
# A line's indentation, and the rest of it with any continuation lines. `%time` is passed over.
_LINE = re.compile(rf"([ \t]*)(?:{TIMED})?((?:.*\\\n)*.*\n?)")
_RUNS_ITS_CELL = ("capture", "prun", "time")
_WRITES_ITS_CELL = ("file", "writefile")


@dataclass
class Notebook:
    """Each line of `text` ends in a comment such as `# cell 3, line 5`, so that a line quoted
    in feedback can be found again. Cells count from 1, text cells included.

    written  the files that its `%%writefile` cells make
    size     the characters in its code cells
    defined  the cells that define each top-level name
    """

    text: str = ""
    written: dict[str, str] = field(default_factory=dict)
    size: int = 0
    defined: dict[str, list[int]] = field(default_factory=dict)


def looks_like_notebook(text: str) -> bool:
    return text.lstrip().startswith("{") and ('"cells"' in text or '"worksheets"' in text)


def convert(text: str, most_characters: int = MOST_CODE_CHARACTERS) -> Notebook:
    notebook, parts = Notebook(), []
    for number, source in _code_cells(text):
        notebook.size += len(source)
        if notebook.size > most_characters:
            raise Refused(
                f"the submission holds more than {MOST_CODE_CHARACTERS >> 20} MB of code in "
                "notebook cells, which is past the limit"
            )
        if magic := _CELL_MAGIC.match(source):
            if magic[1] in _WRITES_ITS_CELL:
                _write(notebook, magic[2].split(), source[magic.end() + 1 :])
            if magic[1] not in _RUNS_ITS_CELL:
                continue
            source = "\n" * magic[0].count("\n") + source[magic.end() :]
        parts.append(f"{scanner.CELL}{number}\n{_python(notebook, number, source)}")
    notebook.text = "\n".join(parts)
    return notebook


def _code_cells(text: str) -> Iterator[tuple[int, str]]:
    try:
        document = json.loads(text, strict=False)
    except (ValueError, RecursionError):
        document = None
    cells: Any
    match document:
        case {"cells": [*cells]} | {"worksheets": [{"cells": [*cells]}, *_]}:
            pass
        case _:
            raise Unreadable("is damaged, or is not a notebook")
    for number, cell in enumerate(cells, 1):
        if isinstance(cell, dict) and cell.get("cell_type") == "code":
            source = cell.get("source", cell.get("input"))
            lines = source if isinstance(source, list) else [source]
            joined = "".join(line for line in lines if isinstance(line, str))
            if joined.strip():
                yield number, joined.replace("\r\n", "\n").replace("\r", "\n").rstrip() + "\n"


def _write(notebook: Notebook, arguments: list[str], body: str) -> None:
    if names := [each.strip("\"'") for each in arguments if not each.startswith("-")]:
        name = names[0].removeprefix("./").removeprefix("/content/")
        if "-a" in arguments or "--append" in arguments:
            body = notebook.written.get(name, "") + body
        notebook.written[name] = body


def _python(notebook: Notebook, number: int, source: str) -> str:
    """A cell as Python, with a comment on each line that says where it was."""
    text, continued = _without_magics(source)
    for name in definitions(bare(text)):
        notebook.defined.setdefault(name, []).append(number)
    return "".join(
        f"{line}  # cell {number}, line {place}\n"
        if line.strip() and place not in continued
        else f"{line}\n"
        for place, line in enumerate(text.rstrip("\n").split("\n"), 1)
    )


def _without_magics(source: str) -> tuple[str, set[int]]:
    """Replace each shell command or magic by Python, which is mostly `pass`, and move no line.
    Also returns the lines, from 1, that a comment cannot follow, as a string or a `\\` runs on."""
    if source.lstrip("\n").startswith((" ", "\t")):
        source = textwrap.dedent(source)
    pieces: list[str] = []
    continued: set[int] = set()
    position, line = 0, 1
    while position < len(source):
        found = _LINE.match(source, position)
        assert found is not None
        indent, rest = found.groups()
        if python := python_for_magic(rest.partition("\n")[0], indented=bool(indent)):
            position = found.end()
            text = f"{python}  # " + rest.rstrip("\n").replace("\n", "\n# ") + "\n"
        else:
            position = _end_of_statement(source, found.start(2), line, continued)
            text = source[found.start(2) : position]
        pieces += indent, text.replace("\x00", " ")
        line += text.count("\n")
    return "".join(pieces), continued


def _end_of_statement(source: str, start: int, line: int, continued: set[int]) -> int:
    """Adds to `continued` each line of the statement whose end lies in a string or after a `\\`."""
    for token, end, depth in scanner.tokens(source, start):
        breaks = token.count("\n")
        if token != "\n":
            continued.update(range(line, line + breaks))
        elif depth <= 0:
            return end
        line += breaks
    return len(source)
