"""A constraint graph or a crossword's grid, above a table of its variables."""

from __future__ import annotations

from math import cos, pi, sin
from typing import Any

from grader.domains.csp.conventions.crossword import slots
from grader.figures.drawing import render


def html(data: dict[str, Any]) -> str:
    names = [row[0] for row in data["table"][1:]]
    radius, turn = max(80, 24 * len(names)), 2 * pi / len(names)
    places = {
        x: (round(-radius * cos(turn * k)), round(-radius * sin(turn * k)))
        for k, x in enumerate(names)
    }
    variables = slots(*data["grid"]) if data["grid"] else {}
    return render(
        "grader.domains.csp",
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
