"""Connect Four boards. A replay numbers the discs and shows every move, with no script."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from grader.feedback.rendering import render

_WIDTH = 32


def html(data: dict[str, Any]) -> str:
    boards = [board | {"description": "; ".join(_rows(board["discs"]))} for board in data["boards"]]
    return render(
        "connect_four.html", caption=data["caption"], boards=boards, replay=data["replay"]
    )


def text(data: dict[str, Any]) -> str:
    columns = [_column(board, numbered=data["replay"]) for board in data["boards"]]
    lines = [
        "".join(cell.ljust(_WIDTH) for cell in row).rstrip() for row in zip(*columns, strict=True)
    ]
    key = ["Each disc has the number of the move that played it."] if data["replay"] else []
    return "\n".join([f"{data['caption']}:", *lines, *key])


def _rows(discs: Sequence[Sequence[int]], *, numbered: bool = False) -> list[str]:
    width = 3 if numbered else 1
    cells = {
        (row, column): "XO"[ply % 2] + (str(ply + 1) if numbered else "")
        for ply, (row, column) in enumerate(discs)
    }
    return [" ".join(cells.get((r, c), ".").ljust(width) for c in range(7)) for r in range(6)]


def _column(board: dict[str, Any], *, numbered: bool) -> list[str]:
    foot = " ".join(str(column).ljust(3 if numbered else 1) for column in range(7))
    return [board["caption"], *_rows(board["discs"], numbered=numbered), foot]
