"""A student's files as lines and statements, for quoting them and for asking what a line does.

A file is only scanned, since a parser can crash on hostile text. One short statement is parsed.
"""

from __future__ import annotations

import ast
import re
import warnings
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from grader.core.lines import SourceLine
from grader.core.program import Program
from grader.core.text import printable
from grader.sandbox.child import scanner

_LONGEST_LINE, _LONGEST_PARSED = 200, 2000
_ONLY_A_STRING = re.compile(r'[rRuU]?""')


class Statement(NamedTuple):
    """A simple statement, or the heading of a compound one. `bare` has no comment and no string."""

    first: int
    last: int
    indent: int
    text: str
    bare: str

    @property
    def lines(self) -> range:
        return range(self.first, self.last + 1)

    @property
    def keyword(self) -> str:
        word = re.match(r"(?:async\s+)?(\w*)", self.bare)
        return word[1] if word else ""

    def nodes(self) -> list[ast.AST]:
        """All of its syntax tree, placed as in the file but with its first line as line 1."""
        text = re.sub(r"\A(\s*)elif\b", r"\1if  ", self.text)
        body = "\n" + " " * (self.indent + 1) + "pass" if self.bare.endswith(":") else ""
        if len(text) <= _LONGEST_PARSED:
            with suppress(SyntaxError, ValueError, RecursionError, MemoryError):
                with warnings.catch_warnings():
                    warnings.simplefilter("ignore")
                    tree = ast.parse(("if 1:\n" if self.indent else "\n") + text + body)
                return list(ast.walk(ast.increment_lineno(tree, -1)))
        return []

    def assigns(self, name: str) -> bool:
        """For the lines after it. `name` may be `self.name`."""
        stored = (n for n in self.nodes() if isinstance(getattr(n, "ctx", None), ast.Store))
        return name in map(name_of, stored) and name not in self.comprehension_variables()

    def comprehension_variables(self) -> set[str]:
        targets = (node.target for node in self.nodes() if isinstance(node, ast.comprehension))
        return {name_of(node) for target in targets for node in ast.walk(target)}


def name_of(node: ast.AST) -> str:
    """Of a variable or an attribute of `self`, and otherwise ""."""
    match node:
        case ast.Name(name):
            return name
        case ast.Attribute(ast.Name("self"), name):
            return f"self.{name}"
    return ""


class FileListing:
    def __init__(self, program: Program, file: str) -> None:
        self._shown_as = printable(program.origins.get(file, file))
        text = program.files.get(file, b"").decode("utf-8-sig", "replace")
        self.text = re.sub(r"\r\n?", "\n", text).removesuffix("\n") + "\n"
        self._lines = self.text.split("\n")[:-1]

    def as_typed(self, number: int, function: str = "") -> SourceLine:
        text = self._lines[number - 1] if 0 < number <= len(self._lines) else ""
        return SourceLine(self._shown_as, number, function, printable(_cut(text.rstrip())))

    def quoted(self, number: int, function: str = "") -> SourceLine:
        """Without its indentation."""
        line = self.as_typed(number, function)
        return SourceLine(line.file, number, function, line.text.strip())

    def around(self, number: int, before: int, after: int) -> tuple[SourceLine, ...]:
        """With so many neighbours that are not blank."""
        filled = [at for at, text in enumerate(self._lines, 1) if text.strip()]
        earlier = [at for at in filled if at < number][-before:]
        later = [at for at in filled if at > number][:after]
        return tuple(map(self.as_typed, [*earlier, number, *later]))

    @cached_property
    def statements(self) -> list[Statement]:
        """Without docstrings."""
        return [s for s in self._scan() if s.bare and not _ONLY_A_STRING.fullmatch(s.bare)]

    def _scan(self) -> Iterator[Statement]:
        start, first = 0, 1
        for token, end, depth in scanner.tokens(self.text, 0):
            if token == "\n" and depth <= 0:
                text = self.text[start : end - 1]
                margin = text[: len(text) - len(text.lstrip())].expandtabs(8)
                bare = scanner.strip_comments(text, empty_strings=True).strip()
                last = first + text.count("\n")
                yield Statement(first, last, len(margin), text, bare)
                start, first = end, last + 1

    def _position(self, line: int) -> int:
        return bisect_right(self.statements, line, key=lambda each: each.first) - 1

    def statement_at(self, line: int) -> Statement:
        at = self._position(line)
        is_found = at >= 0 and line <= self.statements[at].last
        return self.statements[at] if is_found else Statement(line, line, 0, "", "")

    def headings_over(self, line: int) -> Iterator[Statement]:
        """The statement on this line, and then each heading whose block holds it."""
        depth = None
        for statement in reversed(self.statements[: self._position(line) + 1]):
            if depth is None or statement.indent < depth:
                depth = statement.indent
                yield statement

    def block_of(self, heading: Statement) -> list[Statement]:
        """The heading, and all that is indented under it."""
        block = [heading]
        for statement in self.statements[self._position(heading.first) + 1 :]:
            if statement.indent <= heading.indent:
                break
            block.append(statement)
        return block

    def function_at(self, line: int, *, outermost: bool = False) -> list[Statement]:
        """Outside any function, the top-level statement."""
        headings = list(self.headings_over(line))
        functions = [each for each in headings if each.keyword == "def"] or headings[-1:]
        return self.block_of(functions[-1 if outermost else 0]) if functions else []


def _cut(text: str) -> str:
    """A notebook's line keeps the comment that says where it is."""
    code, mark, place = text.rpartition("  # cell ")
    return f"{code[:_LONGEST_LINE]}{mark}{place[:30]}" if mark else text[:_LONGEST_LINE]


class Listing(dict[str, FileListing]):
    """Each of a program's files by its name there, read when it is first asked for."""

    def __init__(self, program: Program) -> None:
        self.program = program

    def __missing__(self, file: str) -> FileListing:
        return self.setdefault(file, FileListing(self.program, file))

    def line_name(self, file: str, line: int, *, seen_from: str = "") -> str:
        """As in "line 12", with the file if that is not the one that the reader is in."""
        quoted = self[file].quoted(line)
        return quoted.name + ("" if seen_from in ("", file) else f" of `{quoted.file}`")
