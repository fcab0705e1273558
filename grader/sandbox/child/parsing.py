"""Parsing a file so that a syntax error costs only the top-level statement that holds it."""

from __future__ import annotations

import ast
import re
from typing import NamedTuple

from grader.sandbox.child import repairs, scanner

# A line that starts at the left margin, and does not go on with the statement above it.
_NEW_STATEMENT = r"(?!(else|elif|except|finally)\b)[^\s#)\]}]"
_SURELY_NEW = r"(def|class|import|async def) |from [\w.]+ import|@\w"
_BINDS = r"(?m)^[ \t]?\s*(?:(?:async\s+)?(?:def|class)\s+(\w+)|(\w+)\s*=(?!=))"


class Broken(NamedTuple):
    """A top-level statement that is not Python. `binds` is the name that it would define."""

    line: int
    error: SyntaxError
    binds: str = ""


class Parsed(NamedTuple):
    """`repaired` has the first line at which each kind of repair was made."""

    statements: list[ast.stmt | Broken]
    repaired: dict[str, int]


def parse(text: str, path: str, *, rescue: bool) -> Parsed:
    parser = _Parser(path, rescue)
    if not text.startswith(scanner.CELL):
        return Parsed(parser.statements(text, 0), parser.repaired)
    statements: list[ast.stmt | Broken] = []
    offset = 0
    for cell in scanner.split_cells(text):
        found = parser.statements(cell, offset)
        if any(isinstance(each, Broken) for each in found):
            # Jupyter runs nothing of such a cell, so a draft in it never replaced finished work.
            finished = {s.name for s in statements if isinstance(s, ast.FunctionDef) and works(s)}
            found = [s for s in found if getattr(s, "name", None) not in finished]
        statements += found
        offset += cell.count("\n") + 1
    return Parsed(statements, parser.repaired)


def works(function: ast.FunctionDef) -> bool:
    """False for a placeholder, as in a starter."""
    return not all(map(_does_nothing, function.body))


def _does_nothing(node: ast.stmt) -> bool:
    match node:
        case ast.Pass() | ast.Expr(ast.Constant()) | ast.Return(None | ast.Constant(None)):
            return True
        case ast.Raise(ast.Name()):
            return True
        case ast.Raise(ast.Call(ast.Name(), arguments)):
            return all(isinstance(argument, ast.Constant) for argument in arguments)
    return False


class _Parser:
    """An `offset` is the number of the file's lines that come before the text in hand."""

    def __init__(self, path: str, rescue: bool) -> None:
        self._path, self._rescue = path, rescue
        self.repaired: dict[str, int] = {}

    def statements(self, text: str, offset: int) -> list[ast.stmt | Broken]:
        if not isinstance(whole := self._parse(text, offset), SyntaxError):
            return list(whole)
        if self._rescue:
            text, made = repairs.without_pasted_characters(text)
            for kind, line in made:
                self.repaired.setdefault(kind, offset + line)
        statements: list[ast.stmt | Broken] = []
        start = 0
        while start < len(text):
            end = _end_of_statement(text, start)
            statements += self._statement(text[start:end].split("\n"), offset)
            offset += text.count("\n", start, end)
            start = end
        return statements

    def _parse(self, text: str, offset: int) -> list[ast.stmt] | SyntaxError:
        try:
            return ast.parse("\n" * offset + text, self._path).body
        except SyntaxError as error:
            return error
        except ValueError as error:  # Before Python 3.12, for a null byte.
            return SyntaxError(str(error))

    def _statement(self, lines: list[str], offset: int) -> list[ast.stmt | Broken]:
        while True:
            parsed = self._parse("\n".join(lines), offset)
            if not isinstance(parsed, SyntaxError):
                return list(parsed)
            at = min(max((parsed.lineno or 0) - offset, 1), len(lines)) - 1
            if not (self._rescue and self._repair(lines, at, offset, parsed)):
                break
        sound = self._before_stray_indent(lines, at, offset, parsed)
        binds = re.search(_BINDS, "\n".join(lines[at:] if sound else lines))
        name = (binds[1] or binds[2]) if binds else ""
        return [*sound, Broken(offset + at + 1, parsed, name)]

    def _repair(self, lines: list[str], at: int, offset: int, error: SyntaxError) -> bool:
        """Repair the lines in place, for an error at `lines[at]`. False if nothing helps."""
        if repair := repairs.repaired_line(lines[at]):
            kind, lines[at] = repair
        elif isinstance(error, IndentationError) and (reading := self._only_reading(lines)):
            kind, lines[:] = repairs.TABS, reading
        else:
            return False
        self.repaired.setdefault(kind, offset + at + 1)
        return True

    def _only_reading(self, lines: list[str]) -> list[str] | None:
        """The lines without tabs, unless the width of a tab decides what they mean."""
        meanings = {}
        for reading in repairs.readings_of_tabs(lines):
            try:
                tree = ast.parse("\n".join(reading))
                compile(tree, self._path, "exec", dont_inherit=True)
            except SyntaxError:
                continue
            statements = [node for node in ast.walk(tree) if isinstance(node, ast.stmt)]
            blocks = frozenset((each.lineno, each.end_lineno) for each in statements)
            meanings[blocks] = sum(map(_has_dead_code, statements)), reading
        fewest = min((dead for dead, _ in meanings.values()), default=0)
        sensible = [reading for dead, reading in meanings.values() if dead == fewest]
        return sensible[0] if len(sensible) == 1 else None

    def _before_stray_indent(
        self, lines: list[str], at: int, offset: int, error: SyntaxError
    ) -> list[ast.stmt]:
        """A statement that is indented by mistake is no part of the one above it."""
        above = self._parse("\n".join(lines[:at]), offset)
        if not isinstance(error, IndentationError) or isinstance(above, SyntaxError) or not above:
            return []
        body = getattr(above[-1], "body", None)
        header = re.match(r"(\s+)(def|class) ", lines[at])
        return above if not body or (header and len(header[1]) < body[0].col_offset) else []


def _has_dead_code(node: ast.stmt) -> bool:
    """Nobody means a line to follow a `return` in the same block."""
    blocks = getattr(node, "body", []), getattr(node, "orelse", [])
    endings = ast.Return, ast.Break, ast.Continue, ast.Raise
    return any(isinstance(each, endings) for block in blocks for each in block[:-1])


def _end_of_statement(text: str, start: int) -> int:
    """Where the next line begins that starts a statement at the left margin."""
    depth, decorated, first_new_line = 0, text.startswith("@", start), None
    new_statement, surely_new = re.compile(_NEW_STATEMENT), re.compile(_SURELY_NEW)
    for token, after, depth in scanner.tokens(text, start):
        if token[:3] in ('"""', "'''") and (len(token) < 6 or token[-3:] != token[:3]):
            # A long string is never closed, so every later one has been read inside out.
            header = re.compile(r"\n(?=(def|class) )").search(text, start)
            return header.end() if header else len(text)
        if token != "\n" or not new_statement.match(text, after):
            continue
        if decorated:
            decorated = depth > 0 or text.startswith("@", after)
        elif depth <= 0:
            return after
        else:
            # A bracket is open. If it never closes, the statement ended here.
            first_new_line = first_new_line or after
            if surely_new.match(text, after):
                break
    return first_new_line if first_new_line and depth > 0 else len(text)
