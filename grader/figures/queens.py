"""A chess board with its queens, the fixed ones, and the first pair that attack each other."""

from __future__ import annotations

from typing import Any

from grader.core.text import listing
from grader.figures.drawing import render

_KEY = {
    "Q": "a queen",
    "F": "a fixed queen",
    "X": "queens that attack each other",
    "?": "a fixed queen that is missing",
}


def html(data: dict[str, Any]) -> str:
    signs = _signs(data)
    queens = listing([f"({row}, {column})" for row, column in data["queens"]])
    return render(
        "grader.figures",
        "queens.html",
        n=data["n"],
        caption=data["caption"],
        signs=signs,
        used=set(signs.values()),
        fixed=set(map(tuple, data["fixed"])),
        attack=data["attack"],
        description=f"Queens on {queens}, as (row, column)." if queens else "No queens.",
    )


def text(data: dict[str, Any]) -> str:
    n, signs = data["n"], _signs(data)
    width = len(str(n - 1))
    rows = [["", *range(n)]]
    rows += [[row, *(signs.get((row, column), ".") for column in range(n))] for row in range(n)]
    board = [" ".join(str(cell).rjust(width) for cell in row) for row in rows]
    key = "; ".join(f"{sign} {meaning}" for sign, meaning in _KEY.items() if sign in signs.values())
    return "\n".join(filter(None, [f"{data['caption']}:", *board, key]))


def _signs(data: dict[str, Any]) -> dict[tuple[int, ...], str]:
    signs = dict.fromkeys(map(tuple, data["queens"]), "Q")
    for row, column in data["fixed"]:
        signs[row, column] = "F" if (row, column) in signs else "?"
    return signs | dict.fromkeys(map(tuple, data["attack"]), "X")
