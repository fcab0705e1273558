"""Tic-tac-toe boards side by side, with the latest move and any three in a row marked."""

from __future__ import annotations

from typing import Any

from grader.figures.drawing import render

_BOARDS_PER_LINE = 5
_WIDTH = 15


def html(data: dict[str, Any]) -> str:
    frames = [frame | {"description": _description(frame)} for frame in data["frames"]]
    return render("grader.figures", "tictactoe.html", caption=data["caption"], frames=frames)


def text(data: dict[str, Any]) -> str:
    lines, frames = [f"{data['caption']}:"], data["frames"]
    for start in range(0, len(frames), _BOARDS_PER_LINE):
        columns = [_column(frame) for frame in frames[start : start + _BOARDS_PER_LINE]]
        lines += ["".join(row).rstrip() for row in zip(*columns, strict=True)]
    return "\n".join(lines)


def _column(frame: dict[str, Any]) -> list[str]:
    cells = [
        f"[{mark}]" if square in frame["marked"] else f" {mark} "
        for square, mark in enumerate(frame["board"])
    ]
    rows = [frame["caption"], *("".join(cells[start : start + 3]) for start in (0, 3, 6))]
    return [row.ljust(max(_WIDTH, len(frame["caption"]) + 2)) for row in rows]


def _description(frame: dict[str, Any]) -> str:
    cells = ["empty" if mark == "." else mark for mark in frame["board"]]
    for square in frame["marked"]:
        cells[square] = f"new {cells[square]}"
    rows = "; ".join(", ".join(cells[start : start + 3]) for start in (0, 3, 6))
    return f"Rows from the top: {rows}." + (" Three in a row." if frame["three"] else "")
