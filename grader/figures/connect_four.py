"""Connect Four boards. A replay numbers the discs and shows every move, with no script."""

from __future__ import annotations

from typing import Any

from grader.figures.drawing import render

_WIDTH = 38


def html(data: dict[str, Any]) -> str:
    boards = [board | {"description": "; ".join(_rows(board))} for board in data["boards"]]
    return render(
        "grader.figures",
        "connect_four.html",
        caption=data["caption"],
        boards=boards,
        replay=data["replay"],
    )


def text(data: dict[str, Any]) -> str:
    columns = [_column(board, numbered=data["replay"]) for board in data["boards"]]
    lines = [
        "".join(cell.ljust(_WIDTH) for cell in row).rstrip() for row in zip(*columns, strict=True)
    ]
    key = ["Each disc has the number of the move that played it."] if data["replay"] else []
    if move := data["boards"][0].get("lost_at"):
        key.append(f"! marks move {move}.")
    return "\n".join([f"{data['caption']}:", *lines, *key])


def _rows(board: dict[str, Any], *, numbered: bool = False) -> list[str]:
    width, lost_at = 4 if numbered else 1, board.get("lost_at")
    cells = {
        (row, column): "OX"[move % 2] + str(move) * numbered + "!" * (move == lost_at)
        for move, (row, column) in enumerate(board["discs"], 1)
    }
    return [" ".join(cells.get((r, c), ".").ljust(width) for c in range(7)) for r in range(6)]


def _column(board: dict[str, Any], *, numbered: bool) -> list[str]:
    foot = " ".join(str(column).ljust(4 if numbered else 1) for column in range(7))
    return [board["caption"], *_rows(board, numbered=numbered), foot]
