"""Boards of the 8-puzzle, and mazes with a path through them. A picture's data has:

panels  each with a `title`, its `rows` of signs, and a `path` of [column, row] from the top
tiles   whether the signs are a puzzle's
"""

from __future__ import annotations

from itertools import zip_longest
from typing import Any

from grader.figures.drawing import render

_WIDTH, _GAP = 84, "   "


def html(data: dict[str, Any]) -> str:
    return render("grader.figures", "squares.html", **data)


def text(data: dict[str, Any]) -> str:
    blocks = [[panel["title"], *_rows(panel)] for panel in data["panels"]]
    width = max(len(line) for block in blocks for line in block)
    per_row = max(1, _WIDTH // (width + len(_GAP)))
    lines = [f"{data['caption']}:"]
    for at in range(0, len(blocks), per_row):
        side_by_side = zip_longest(*blocks[at : at + per_row], fillvalue="")
        lines += ["", *(_GAP.join(s.ljust(width) for s in row).rstrip() for row in side_by_side)]
    return "\n".join(lines)


def _rows(panel: dict[str, Any]) -> list[str]:
    trodden = set(map(tuple, panel["path"]))
    return [
        " ".join("+" if sign == " " and (x, y) in trodden else sign for x, sign in enumerate(row))
        for y, row in enumerate(panel["rows"])
    ]
