"""Tic-tac-toe, solved.

A board is nine characters in reading order, each "X", "O" or ".", and a square is a position
in it. X moves first and is MAX. A win is worth 1 to X and -1 to O.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import cache

from reference.game import MAX, MIN, GameNotOver, Move

EMPTY_BOARD = "." * 9
ROWS = ((0, 1, 2), (3, 4, 5), (6, 7, 8))
COLUMNS = ((0, 3, 6), (1, 4, 7), (2, 5, 8))
DIAGONALS = ((0, 4, 8), (2, 4, 6))
LINES = ROWS + COLUMNS + DIAGONALS
PAYOFFS = {"X": 1, "O": -1, None: 0}
_QUARTER_TURN = (6, 3, 0, 7, 4, 1, 8, 5, 2)

Line = tuple[int, int, int]


def player(board: str) -> str:
    return "X" if board.count(".") % 2 else "O"


def empty_squares(board: str) -> list[int]:
    return [square for square, mark in enumerate(board) if mark == "."]


def result(board: str, square: int) -> str:
    return board[:square] + player(board) + board[square + 1 :]


def completed_line(board: str, lines: Sequence[Line] = LINES) -> Line | None:
    return next(((a, b, c) for a, b, c in lines if "." != board[a] == board[b] == board[c]), None)


@cache
def winner(board: str) -> str | None:
    line = completed_line(board)
    return board[line[0]] if line else None


@cache
def children(board: str) -> dict[int, str]:
    """The board after each legal move. Empty when the game is over."""
    return {} if winner(board) else {s: result(board, s) for s in empty_squares(board)}


def reachable(board: str = EMPTY_BOARD) -> list[str]:
    """This board and every one that can follow it, fewest marks first."""
    found, level = [], [board]
    while level:
        found += level
        level = list(dict.fromkeys(child for each in level for child in children(each).values()))
    return found


@cache
def value(board: str) -> int:
    choose = max if player(board) == "X" else min
    return choose(map(value, children(board).values()), default=PAYOFFS[winner(board)])


def best_moves(board: str) -> list[int]:
    return [square for square, child in children(board).items() if value(child) == value(board)]


@cache
def best_line(board: str) -> tuple[int, ...]:
    """Best play to the end, in which the winner hurries and the loser holds out."""
    lines = [(square, *best_line(result(board, square))) for square in best_moves(board)]
    choose = min if value(board) == PAYOFFS[player(board)] else max
    return choose(lines, key=len, default=())


def up_to_symmetry() -> list[list[str]]:
    """Every reachable board, grouped with its rotations and reflections."""
    groups: dict[str, list[str]] = {}
    for board in reachable():
        images = [board, board[6:] + board[3:6] + board[:3]]
        for index in range(6):
            images.append("".join(images[index][square] for square in _QUARTER_TURN))
        groups.setdefault(min(images), []).append(board)
    return list(groups.values())


class TicTacToe:
    """The game as the solvers see it. A move is (row, column), and moves come in the order of
    whatever `collect` makes of them, such as a list or a set."""

    def __init__(self, collect: Callable[[Iterable[Move]], Iterable[Move]] = list) -> None:
        self._collect = collect

    def to_move(self, state: str) -> str:
        return MAX if player(state) == "X" else MIN

    def actions(self, state: str) -> list[Move]:
        return list(self._collect(divmod(square, 3) for square in children(state)))

    def result(self, state: str, move: Move) -> str:
        row, column = move
        return children(state)[3 * row + column]

    def is_terminal(self, state: str) -> bool:
        return not children(state)

    def utility(self, state: str) -> float:
        if children(state):
            raise GameNotOver(state)
        return PAYOFFS[winner(state)]

    def evaluate(self, state: str) -> float:
        return 0 if children(state) else self.utility(state)
