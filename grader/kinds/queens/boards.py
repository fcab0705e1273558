"""Reading a board in any of the forms that students return, and finding what is wrong with it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

Square = tuple[int, int]

_QUEENS = frozenset("Qq♛♕")
_SPACING = frozenset(" \t|,")


def says_no_solution(answer: Any) -> bool:
    return answer is None or answer is False or answer in ([], {"dict": []}, {"set": []})


def read_board(answer: Any, n: int) -> list[Square] | None:
    """The queens' squares, counting from 0, or None if this is no kind of board."""
    match answer:
        case {"dict": list(items)} | {"set": list(items)}:
            return _from_pairs(items, n)
        case str(text):
            return _from_grid([line for line in text.splitlines() if line.strip()], n)
        case list(items) if all(map(_is_whole, items)):
            # Columns counted from 0 never include n, and a full set counted from 1 always does.
            first = int(n in items and 0 not in items)
            return [(row, int(column) - first) for row, column in enumerate(items)]
        case list(items):
            # Two pairs look like a 2×2 matrix too.
            grid = _from_grid(items, n)
            return grid if grid and len(grid) == n else _from_pairs(items, n) or grid
    return None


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
            if cell in _QUEENS or cell in (1, "1"):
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


def fault(queens: Sequence[Square] | None, n: int, fixed: Sequence[Square]) -> str:
    """Why this is no solution: "form", "size", "attack" or "fixed". Empty if it is one."""
    if queens is None:
        return "form"
    if len(queens) != n or not all(0 <= row < n and 0 <= column < n for row, column in queens):
        return "size"
    if attacking_pair(queens):
        return "attack"
    return "" if set(fixed) <= set(queens) else "fixed"
