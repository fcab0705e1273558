"""Reading a board in any of the forms that students return, and finding what is wrong with it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

from grader.core.text import listing, plural

Square = tuple[int, int]

QUEENS = frozenset("Qq♛♕")
_SPACING = frozenset(" \t|,")
_NO_SOLUTION = re.compile(r"\b(no|not|none|impossible|fail\w*|unsolvable)\b", re.IGNORECASE)
_FINAL = re.compile(r"solution|final|best", re.IGNORECASE)
_MOST_PARTS = 8
_AS_SQUARES = "as (row, column) from 0"


def says_no_solution(answer: Any) -> bool:
    match answer:
        case str(text):
            return bool(_NO_SOLUTION.search(text))
    return answer is None or answer is False or answer in ([], [-1], {"dict": []}, {"set": []})


def is_full(answer: Any, n: int) -> bool:
    return len(read_board(answer, n) or ()) == n


def read_list(answer: Any, n: int) -> list[Any] | None:
    """The items of a list or a set of boards, or None if this is no such thing."""
    match answer:
        case list(items) | {"set": list(items)} if all(read_board(x, n) is not None for x in items):
            return list(items)
    return None


def within(answer: Any, n: int, *, many: bool = False) -> tuple[Any, str]:
    """The board, or with `many` the list of boards, in an answer such as `(True, board)`, and the
    subscript that leads to it. An answer with no such part, or with several, stays as it is."""

    def fits(part: Any) -> bool:
        return read_list(part, n) is not None if many else is_full(part, n)

    parts: dict[str, Any] = {}
    match answer:
        case list(items) if len(items) <= _MOST_PARTS:
            parts = {f"[{position}]": item for position, item in enumerate(items)}
        case {"dict": list(pairs)} if all(type(p) is list and len(p) == 2 for p in pairs):
            parts = {f"[{key!r}]": item for key, item in pairs if type(key) is str}
    if fits(answer) or (not many and read_board(answer, n)):
        return answer, ""
    found = [place for place, part in parts.items() if fits(part)]
    found = [place for place in found if _FINAL.search(place)] or found
    flags = [part for part in parts.values() if type(part) is bool]
    if flags == [False] or (not found and any(map(says_no_solution, parts.values()))):
        return None, ""
    return (parts[found[0]], found[0]) if len(found) == 1 else (answer, "")


def read_board(answer: Any, n: int) -> list[Square] | None:
    """The queens' squares, counting from 0, or None if this is no kind of board."""
    match answer:
        case {"dict": list(items)} | {"set": list(items)}:
            return _from_pairs(items, n)
        case str(text):
            return _from_grid([line for line in text.splitlines() if line.strip()], n)
        case list(items) if all(map(_is_whole, items)):
            # An array that counts from 1 has an item 0, which is not used.
            if len(items) == n + 1 and items[0] <= 0 and sorted(items[1:]) == [*range(1, n + 1)]:
                items = items[1:]
            # Columns counted from 0 never include n, and a full set counted from 1 always does.
            first = int(n in items and 0 not in items)
            return [(row, int(column) - first) for row, column in enumerate(items)]
        case list(items):
            # Two pairs look like a 2×2 matrix too.
            grid = _from_grid(items, n)
            is_matrix = grid is not None and len(grid) in (0, n) and not _has_a_two(items)
            return grid if is_matrix else _from_pairs(items, n) or grid
    return None


def reads_two_ways(answer: Any, n: int) -> bool:
    """Whether this may be a matrix or a list of squares, with other queens for each."""
    if type(answer) is not list or not (grid := _from_grid(answer, n)):
        return False
    is_matrix = all(cell in (0, 1) for row in answer for cell in row)
    return is_matrix and _from_pairs(answer, n) not in (None, grid)


def _has_a_two(rows: list[Any]) -> bool:
    return any(type(row) is list and 2 in row for row in rows)


def _is_whole(value: Any) -> bool:
    return type(value) is int or (type(value) is float and value.is_integer())


def _from_pairs(items: list[Any], n: int) -> list[Square] | None:
    if not all(
        type(item) is list and len(item) == 2 and all(map(_is_whole, item)) for item in items
    ):
        return None
    numbers = [number for item in items for number in item]
    first = int(n in numbers and 0 not in numbers)
    return sorted((int(row) - first, int(column) - first) for row, column in items)


def _from_grid(rows: list[Any], n: int) -> list[Square] | None:
    squares = []
    for row, cells in enumerate(rows):
        if type(cells) is str and len(cells) != n:
            cells = [cell for cell in cells if cell not in _SPACING]
        if len(rows) != n or type(cells) not in (str, list) or len(cells) != n:
            return None
        for column, cell in enumerate(cells):
            if type(cell) in (list, dict):
                return None
            if cell in QUEENS or cell in (1, "1"):
                squares.append((row, column))
    return squares


def attacking_pair(queens: Sequence[Square]) -> tuple[Square, Square] | None:
    lines: dict[tuple[str, int], Square] = {}
    for row, column in queens:
        for line in (("-", row), ("|", column), ("\\", row - column), ("/", row + column)):
            if line in lines:
                return lines[line], (row, column)
            lines[line] = row, column
    return None


def on_board(queens: Sequence[Square], n: int) -> list[Square]:
    return [(row, column) for row, column in queens if 0 <= row < n and 0 <= column < n]


def fault(queens: Sequence[Square] | None, n: int, fixed: Sequence[Square]) -> str:
    """Why this is no solution: "form", "size", "outside", "attack" or "fixed". Empty if it is."""
    if queens is None:
        return "form"
    if len(queens) != n:
        return "size"
    if len(on_board(queens, n)) < n:
        return "outside"
    if attacking_pair(queens):
        return "attack"
    return "" if set(fixed) <= set(queens) else "fixed"


def flaw(queens: Sequence[Square], n: int, fixed: Sequence[Square]) -> tuple[str, ...]:
    """For a board with a fault, words to follow "a board", and then any further sentences."""
    match fault(queens, n, fixed):
        case "size" if not queens:
            return ("that is empty",)
        case "size":
            return (f"with {plural(len(queens), 'queen')}, not {n}",)
        case "outside":
            row, column = next(each for each in queens if not on_board([each], n))
            line = f"column {column}" if 0 <= row < n else f"row {row}"
            return (
                f"with a queen in {line}, which is off the board",
                f"Counting from 0, rows and columns end at {n - 1}, and that queen is on "
                f"{row, column}.",
            )
        case "attack":
            pair = attacking_pair(queens)
            assert pair is not None
            first, second = pair
            if first == second:
                return "with two queens on one square", f"That is {first}, {_AS_SQUARES}."
            line = "row" if first[0] == second[0] else "diagonal"
            line = "column" if first[1] == second[1] else line
            return (
                "on which two queens attack each other",
                f"The queens on {first} and {second}, {_AS_SQUARES}, share a {line}.",
            )
    lost = listing([str(square) for square in fixed if square not in queens], "or")
    return "that does not keep the fixed queens", f"It has no queen on {lost}."
