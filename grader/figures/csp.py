"""A constraint graph or a crossword's grid, above a table of its variables."""

from __future__ import annotations

from math import cos, pi, sin
from typing import Any, NamedTuple

from grader.figures.drawing import render


class _Slot(NamedTuple):
    i: int
    j: int
    cells: list[tuple[int, int]]


def _slot(grid: list[str], name: str) -> _Slot:
    """The squares of a crossword's variable, whose name is such as "across_0_2"."""
    direction, i, j = name.split("_")
    row, column, cells = int(i), int(j), []
    while row < len(grid) and grid[row][column : column + 1] == "_":
        cells.append((row, column))
        row, column = (row + 1, column) if direction == "down" else (row, column + 1)
    return _Slot(int(i), int(j), cells)


def html(data: dict[str, Any]) -> str:
    names = [row[0] for row in data["table"][1:]]
    radius, turn = max(80, 24 * len(names)), 2 * pi / len(names)
    places = {
        x: (round(-radius * cos(turn * k)), round(-radius * sin(turn * k)))
        for k, x in enumerate(names)
    }
    variables = {x: _slot(data["grid"], x) for x in sorted(names)} if data["grid"] else {}
    return render(
        "grader.figures",
        "problem.html",
        **data,
        places=places,
        variables=variables,
        squares=sorted({square for each in variables.values() for square in each.cells}),
        relations=_relations(data),
    )


def text(data: dict[str, Any]) -> str:
    table = [[f"{'*' if x in data['marked'] else ' '} {x}", *rest] for x, *rest in data["table"]]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    rows = ["   ".join(map(str.ljust, row, widths)).rstrip() for row in table]
    grid = [f"  {i} {' '.join(row)}" for i, row in enumerate(data["grid"])]
    if grid:
        grid.insert(0, "    " + " ".join(map(str, range(max(map(len, data["grid"]))))))
    return "\n".join(
        [f"{data['caption']}:", *grid, *(f"  {r}" for r in _relations(data)), "", *rows]
    )


def _relations(data: dict[str, Any]) -> list[str]:
    return [f"Start from the arc ({x}, {y})" for x, y in data["arcs"]] + [
        f"{x} {relation} {y}"
        if isinstance(relation, str)
        else f"({x}, {y}) may be {', '.join(f'({a}, {b})' for a, b in relation) or 'nothing'}"
        for x, relation, y in data["constraints"]
    ]
