"""One notebook cell as plain Python. Standard library only.

Jupyter runs the other cells when one has a syntax error, but in one file that cell would cost
them all. Students' code is never parsed outside the sandbox, so faults are recognised from the
tokens. Every rule errs towards keeping a cell.
"""

from __future__ import annotations

import keyword
import re
import textwrap
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from grader.intake.source import STRING

_TOKEN = re.compile(
    rf"(?P<skip>[ \t\f]+|#.*|\\\n)|(?P<string>[rRbBuUfFtT]{{0,2}}(?:{STRING}))"
    r"|(?P<number>(?:0[xXoObB]\w+|(?:\d[\d_]*\.?[\d_]*|\.\d[\d_]*)(?:[eE][-+]?\d+)?[jJ]?))"
    r"|(?P<name>[^\x00-/:-@\[-^`{-\x7f]+)|\.\.\.|[-+*/%&|^@<>=!:]=|[\s\S]"
)
_MAGIC = re.compile(
    r"[%!?]|[\w.*]+\?\??[ \t]*$|\w[\w, ]{0,80}=[ \t]*[%!]|(pip3?|conda)[ \t]+(un)?install\b"
)
_TIMED = re.compile(r"%time[ \t]+")
_RUN = re.compile(r"(?<![ \t])%run[ \t]+(?:-i[ \t]+)?(?:\./)?([A-Za-z_]\w*)\.(?:py|ipynb)\b")
_INDENT = re.compile(r"[ \t]*")
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_BLOCK_WORDS = {"class", "def", "elif", "else", "except", "finally", "for", "if", "try"}
_BLOCK_WORDS |= {"while", "with"}
_NOT_AT_THE_TOP = {"await", "break", "continue", "nonlocal", "return", "yield"}
_NOT_OPERANDS = {*keyword.kwlist, "case", "match", "type"} - {"False", "None", "True"}
_NEVER_LAST = {*"+-/%&|^@<>=.~", "==", "!=", "<=", ">=", "+=", "-=", "and", "or", "not", "in"}
_NEVER_LAST |= {"import", "is"}
_NEVER_FIRST = {*"/&|^<>=.,:", "==", "and", "or", "in", "is"}
_ENDS_A_VALUE = {*")]},:="}
_NEVER = {"$", "?", "`", "!", "\\", "\x00"}


class Cell(NamedTuple):
    """`text` has as many lines as the cell.

    open_lines  the lines, from 1, that a comment cannot follow, as a string or `\\` runs on
    fault_line  the first line that cannot be Python, or 0
    """

    text: str
    open_lines: frozenset[int]
    fault_line: int


class _Statement(NamedTuple):
    line: int
    indent: str
    tokens: list[re.Match[str]]


def plain_cell(source: str) -> Cell:
    """Each shell command or magic becomes `pass`, but for `%time` and `%run`."""
    if source.lstrip("\n")[:1] in (" ", "\t"):
        source = textwrap.dedent(source)
    pieces: list[str] = []
    statements: list[_Statement] = []
    open_lines: set[int] = set()
    position, line = 0, 1
    while position < len(source):
        indent = _INDENT.match(source, position)[0]  # type: ignore[index]
        start = position + len(indent)
        if timed := _TIMED.match(source, start):
            start = timed.end()
        if _MAGIC.match(_line_at(source, start)):
            position = _end_of_magic(source, start)
            script = _RUN.match(source, start)
            stand_in = f"from {script[1]} import *" if script else "pass"
            text = (
                f"{stand_in}  # " + source[start:position].rstrip("\n").replace("\n", "\n# ") + "\n"
            )
            tokens = list(_tokens("pass", 0))
        else:
            tokens = list(_tokens(source, start))
            position = tokens[-1].end() if tokens else len(source)
            text = source[start:position]
            open_lines.update(_open_lines(tokens, line))
        pieces += indent, text.replace("\x00", " ")
        if words := [each for each in tokens if each.lastgroup != "skip" and each[0] != "\n"]:
            statements.append(_Statement(line, indent, words))
        line += text.count("\n")
    return Cell("".join(pieces), frozenset(open_lines), _fault_line(statements))


def _line_at(source: str, start: int) -> str:
    end = source.find("\n", start)
    return source[start:] if end < 0 else source[start:end]


def _end_of_magic(source: str, start: int) -> int:
    while (line := _line_at(source, start)).endswith("\\"):
        start += len(line) + 1
    return start + len(line) + 1


def _tokens(source: str, start: int) -> Iterator[re.Match[str]]:
    """Up to the end of the statement's last line."""
    depth = 0
    for token in _TOKEN.finditer(source, start):
        yield token
        depth += (token[0] in _CLOSERS) - (token[0] in _CLOSERS.values())
        if token[0] == "\n" and depth <= 0:
            return


def _open_lines(tokens: list[re.Match[str]], line: int) -> Iterator[int]:
    for token in tokens:
        breaks = token[0].count("\n")
        if token[0] != "\n":
            yield from range(line, line + breaks)
        line += breaks


def _fault_line(statements: list[_Statement]) -> int:
    indents, opens_block = [""], False
    for statement in statements:
        deeper = len(statement.indent) > len(indents[-1])
        if deeper:
            indents.append(statement.indent)
        while len(statement.indent) < len(indents[-1]):
            indents.pop()
        if deeper != opens_block or statement.indent != indents[-1] or _is_faulty(statement):
            return statement.line
        opens_block = statement.tokens[-1][0] == ":"
    last = statements[-1] if statements else None
    return last.line if last and (opens_block or last.tokens[0][0] == "@") else 0


def _is_faulty(statement: _Statement) -> bool:
    tokens = statement.tokens
    if any(map(_may_nest_quotes, tokens)):
        return False
    words = [token[0] for token in tokens]
    outer = _outside_brackets(words)
    return (
        outer is None
        or words[0] in _NEVER_FIRST
        or words[-1] in _NEVER_LAST
        or (words[0] in _NOT_AT_THE_TOP and not statement.indent)
        or (words[0] in _BLOCK_WORDS and ":" not in outer)
        or (words[0] in ("if", "elif", "while") and "=" in outer[: outer.index(":")])
        or (words[-1] == ":" and words[0] not in {*_BLOCK_WORDS, "async", "case", "match"})
        or (words[0] == "from" and "import" not in words)
        or any(
            word in _NEVER_LAST and word != "/" and after in _ENDS_A_VALUE
            for word, after in pairwise(words)
        )
        or _misplaces_a_keyword(tokens, outer)
        or any(map(_is_faulty_token, tokens))
        or any(_is_missing_a_comma(*pair) for pair in pairwise(tokens))
    )


def _misplaces_a_keyword(tokens: list[re.Match[str]], outer: list[str]) -> bool:
    """As a note to oneself does: "code for minimax", "does not work"."""
    triples = zip(tokens, tokens[1:], tokens[2:], strict=False)
    return any(_is_value(a) and b[0] == "not" and c[0] != "in" for a, b, c in triples) or (
        _is_value(tokens[0])
        and ";" not in outer
        and (
            not {"as", "for", "import", "try", "while", "with"}.isdisjoint(outer)
            or outer.count("if") != outer.count("else")
        )
    )


def _may_nest_quotes(token: re.Match[str]) -> bool:
    """Since Python 3.12 `f"{row["a"]}"` is one string, where these patterns see two."""
    text = token[0]
    is_template = token.lastgroup == "string" and bool(re.match("[rR]?[fFtT]", text))
    return is_template and text.rfind("{") > text.rfind("}")


def _outside_brackets(words: list[str]) -> list[str] | None:
    """None if the brackets do not match."""
    outer, expected = [], []
    for word in words:
        if word in _CLOSERS:
            expected.append(_CLOSERS[word])
        elif word in _CLOSERS.values():
            if not expected or expected.pop() != word:
                return None
        elif not expected:
            outer.append(word)
    return None if expected else outer


def _is_faulty_token(token: re.Match[str]) -> bool:
    text = token[0]
    if token.lastgroup == "string":
        body = re.sub(r"\\[\s\S]", "_", text.lstrip("rRbBuUfFtT"))
        quote = body[:3] if body[:3] in ('"""', "'''") else body[0]
        return len(body) < 2 * len(quote) or not body.endswith(quote)
    return not text.isidentifier() if token.lastgroup == "name" else text in _NEVER


def _is_missing_a_comma(first: re.Match[str], second: re.Match[str]) -> bool:
    """Two values side by side, as in a sentence or Python 2's `print x`."""
    ends_a_value = _is_value(first) or first[0] in _CLOSERS.values()
    return (
        ends_a_value and _is_value(second) and not first.lastgroup == second.lastgroup == "string"
    )


def _is_value(token: re.Match[str]) -> bool:
    return token.lastgroup in ("name", "number", "string") and token[0] not in _NOT_OPERANDS
