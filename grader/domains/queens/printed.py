"""Finding boards and counts in what a program printed."""

from __future__ import annotations

import ast
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import groupby
from typing import Any

from grader.contract.reading import without_colours
from grader.domains.queens import boards
from grader.sandbox.child.plain import plain

_WORDS = {r"\bTrue\b": "1", r"\b(False|None)\b": "0", r"(?<=\d)\.0?(?!\S*\d)": ""}
_BETWEEN_CELLS = re.compile(r"""[\s\[\](),'"|│]""")
_RULE = re.compile(r"[\s+=_|\u2500-\u257f-]*")


def printed_boards(text: str, n: int) -> list[Any]:
    """In the order printed, each in a form that `read_board` takes. Drawings come before lists."""
    lines = without_colours(text).splitlines()
    found = _drawn(lines, n) or [board for line in lines for board in _listed(line, n)]
    return found or list(_queen_by_queen(lines, n))


def queens(text: str, n: int) -> list[list[boards.Square]]:
    """For snippets: the squares of each board's queens."""
    return [boards.read_board(board, n) or [] for board in printed_boards(text, n)]


def printed_count(text: str, n: int) -> int | None:
    """From the last line that has one, as in "8 queens have 92 solutions"."""
    lines = without_colours(text).splitlines()[::-1]
    for line in [line for line in lines if "solution" in line.lower()][:1] + lines:
        bare = re.sub(rf"(?i)\b{n} ?[x×*] ?{n}\b|\bn ?= ?{n}\b|\b{n}[- ]queens|\d+\.\d+", "", line)
        numbers = [int(each.replace(",", "")) for each in re.findall(r"\d{1,9}(?:,\d{3})*", bare)]
        if numbers:
            return next((number for number in reversed(numbers) if number != n), n)
        if boards.says_no_solution(line):
            return 0
    return None


def _cells(line: str, n: int) -> str:
    """A character for each square, or "" if the line is no row of the board."""
    for pattern, mark in _WORDS.items():
        line = re.sub(pattern, mark, line)
    walled = "".join(cell.strip() or "." for cell in re.split("[|│]", line)[1:-1])
    unlabelled = re.sub(r"^\s*\d+(\s*[:|│]|\s)", "", line)
    for text in (line, unlabelled, walled):
        cells = _BETWEEN_CELLS.sub("", text)
        if len(cells) == n and len({*cells} - boards.QUEENS) <= 2:
            return cells
    return ""


def _drawn(lines: Sequence[str], n: int) -> list[Any]:
    rows = [_cells(line, n) for line in lines]
    marks = Counter(cell for row in rows if n == 1 or len(set(row)) > 1 for cell in row)
    known = [mark for mark in marks if mark in boards.QUEENS] or ["1"] * ("1" in marks)
    # An unknown mark is a queen if it is the rarer of two.
    queens = known or [mark for mark, _ in marks.most_common(2)[1:] if n > 2]
    # Blank lines and rules can come between rows. Any other line ends a drawing.
    kept = [
        row if {*row} <= marks.keys() else ""
        for line, row in zip(lines, rows, strict=True)
        if (row and {*row} <= marks.keys()) or not _RULE.fullmatch(line)
    ]
    found = []
    for _, group in groupby(kept, bool):
        run = ["".join(".Q"[cell in queens] for cell in row) for row in group]
        if len(run) % n:
            run = [row for row in run if "Q" in row]
        found += [run[at : at + n] for at in range(0, len(run) - n + 1, n)]
    return [board for board in found if "Q" in "".join(board)]


def _listed(line: str, n: int) -> Iterator[Any]:
    value: Any = [int(each) for each in re.findall(r"-?\d{1,9}", line.rpartition(":")[2])]
    if literal := re.search(r"[\[({].*[\])}]", line):
        with suppress(ValueError, TypeError, SyntaxError, MemoryError, RecursionError):
            value = plain(ast.literal_eval(re.sub(r"([\d\])])\s+(?=[\d\[(])", r"\1, ", literal[0])))
    elif n < 4 and not re.fullmatch(r"[\d\s]+", line):
        return  # A sentence often holds that few numbers.
    if n > 1 and value == [0] * n:
        return  # A row of an empty matrix.
    for each in [value] if boards.is_full(value, n) else boards.read_list(value, n) or ():
        if boards.is_full(each, n) and each != [-1] * n:
            yield each


def _queen_by_queen(lines: Sequence[str], n: int) -> Iterator[Any]:
    """From lines that differ only in their numbers: each has a column, and perhaps a row first."""
    kept = [line for line in lines if line.strip()]
    for shape, group in groupby(kept, lambda line: re.sub(r"\s+", "", re.sub(r"\d+", "#", line))):
        rows = [[int(each) for each in re.findall(r"\d{1,9}", line)] for line in group]
        is_bare = n > 3 and shape.count("#") <= 2 and not re.search("[a-zA-Z]", shape)
        is_about_queens = is_bare or re.search(r"(?i)\bq|row|col", shape)
        if "#" not in shape or len(rows) % n or not is_about_queens:
            continue
        if n < 4 and (boards.says_no_solution(shape) or re.search("(?i)queens|solution", shape)):
            continue
        for at in range(0, len(rows), n):
            squares = [row[-2:] for row in rows[at : at + n]]
            yield squares if len(squares[0]) == 2 else [column for (column,) in squares]
