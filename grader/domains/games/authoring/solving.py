"""The reference's knowledge of a position, as the plain data that judges are given."""

from __future__ import annotations

import re
from collections.abc import Mapping
from functools import cache, reduce
from typing import Any

from grader.domains.games.tictactoe.positions import Sequel, Solved
from reference import tictactoe


@cache
def solved(board: str) -> Solved:
    sequels = {}
    for square, child in tictactoe.children(board).items():
        line = tictactoe.best_line(child)
        three = tictactoe.completed_line(reduce(tictactoe.result, line, child))
        sequels[square] = Sequel(tictactoe.value(child), (square, *line), three or ())
    return Solved(board, tictactoe.player(board), tictactoe.value(board), sequels)


@cache
def unfinished(*empty_squares: int) -> list[str]:
    """The boards still in play that have any of these numbers of empty squares."""
    if len(empty_squares) == 1:
        return [b for b in every_board() if len(tictactoe.children(b)) == empty_squares[0]]
    return [board for count in empty_squares for board in unfinished(count)]


@cache
def every_board() -> list[str]:
    return tictactoe.reachable()


def read_board(written: Mapping[str, Any]) -> str:
    """An instructor's, as text such as "XO. ... ..X" or as rows of marks."""
    text = re.sub(r"None|'\s?'", ".", str(written.get("board")))
    board = re.sub(r"[^XO.]", "", re.sub(r"[-_]", ".", text.upper()))
    if written.keys() - {"board", "to_move", "looking_for"} or len(board) != len(every_board()[0]):
        raise ValueError('give `board`, with its nine squares, as in "XO. ... ..X"')
    if board not in every_board():
        raise ValueError("no game reaches this board, as X moves first and play stops at a win")
    if written.get("to_move", mover := tictactoe.player(board)) != mover:
        raise ValueError(f"{mover} is to move on this board; remove `to_move`")
    return board


def with_a_choice(*empty_squares: int) -> list[str]:
    """Of those, the ones on which some move is a mistake."""
    boards = unfinished(*empty_squares)
    return [board for board in boards if len(tictactoe.best_moves(board)) < board.count(".")]
