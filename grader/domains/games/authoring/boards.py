"""Boards of tic-tac-toe, as nine characters in reading order."""

from __future__ import annotations

import re
from collections.abc import Mapping
from functools import cache
from typing import Any

from reference import tictactoe


@cache
def every_board() -> list[str]:
    return tictactoe.reachable()


def with_a_choice(*empty_squares: int) -> list[str]:
    """The unfinished boards with these numbers of empty squares where some move is a mistake."""
    return [
        board
        for count in empty_squares
        for board in every_board()
        if len(tictactoe.children(board)) == count and len(tictactoe.best_moves(board)) < count
    ]


def read_board(written: Mapping[str, Any]) -> str:
    """An instructor's board, written as text such as "XO. ... ..X" or as rows of marks."""
    text = re.sub(r"None|'\s?'", ".", str(written.get("board")))
    board = re.sub(r"[^XO.]", "", re.sub(r"[-_]", ".", text.upper()))
    if written.keys() - {"board", "to_move", "looking_for"} or len(board) != 9:
        raise ValueError('give `board`, with its nine squares, as in "XO. ... ..X"')
    if board not in every_board():
        raise ValueError("no game reaches this board, as X moves first and play stops at a win")
    if written.get("to_move", mover := tictactoe.player(board)) != mover:
        raise ValueError(f"{mover} is to move on this board; remove `to_move`")
    return board
