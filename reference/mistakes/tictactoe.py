"""Tic-tac-toe played wrongly: by faulty rules, by rules of thumb, and by mistaken searches."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from itertools import product
from typing import Any

from reference.tictactoe import (
    COLUMNS,
    DIAGONALS,
    LINES,
    PAYOFFS,
    ROWS,
    Line,
    children,
    empty_squares,
    player,
    result,
    value,
    winner,
)

_CENTRE = 4
_CENTRE_CORNERS_EDGES = (4, 0, 2, 6, 8, 1, 3, 5, 7)

# `max` or `min`.
Choose = Callable[..., Any]
# What a child of the root is taken to be worth.
Valuation = Callable[[str], float]


@dataclass(frozen=True)
class Rules:
    """The real rules, unless a field says otherwise.

    function  the one whose code holds the fault
    """

    name: str = ""
    function: str = ""
    lines: tuple[Line, ...] = LINES
    empty_line_counts: bool = False
    win_ends_game: bool = True
    draw_ends_game: bool = True
    sign: int = 1

    def winner(self, board: str) -> str | None:
        for a, b, c in self.lines:
            if board[a] == board[b] == board[c] and (board[a] != "." or self.empty_line_counts):
                return None if board[a] == "." else board[a]
        return None

    def terminal(self, board: str) -> bool:
        won, full = self.winner(board) is not None, "." not in board
        return (won and (self.win_ends_game or full)) or (full and self.draw_ends_game)

    def utility(self, board: str) -> int:
        return self.sign * PAYOFFS[self.winner(board)]


def _without(*missed: Line) -> Rules:
    return Rules("misses-a-line", "winner", tuple(line for line in LINES if line not in missed))


FAULTY_RULES = [
    _without(DIAGONALS[1]),
    _without(DIAGONALS[0]),
    _without(*DIAGONALS),
    _without(*COLUMNS),
    _without(ROWS[2], COLUMNS[2]),
    Rules("empty-line-counts", "winner", empty_line_counts=True),
    Rules("win-does-not-end-game", "terminal", win_ends_game=False),
    Rules("draw-does-not-end-game", "terminal", draw_ends_game=False),
    Rules("utility-sign", "utility", sign=-1),
]


def _completing(board: str, mark: str) -> list[int]:
    return [
        square
        for square in empty_squares(board)
        if winner(board[:square] + mark + board[square + 1 :])
    ]


def _marks(board: str) -> tuple[str, str]:
    """The mover's, and then the other's."""
    return ("X", "O") if player(board) == "X" else ("O", "X")


def _urgent(board: str) -> list[int]:
    """The squares that win at once, or else those that block."""
    own, other = _marks(board)
    return _completing(board, own) or _completing(board, other)


def _by_priorities(board: str, *, forks: bool) -> int:
    """Win, else block, else fork, else take the other's fork, else the most central square."""
    if urgent := _urgent(board):
        return urgent[0]
    free = [square for square in _CENTRE_CORNERS_EDGES if board[square] == "."]
    if forks:
        for mark, square in product(_marks(board), free):
            if len(_completing(board[:square] + mark + board[square + 1 :], mark)) > 1:
                return square
    return free[0]


@cache
def _short_sighted(board: str, plies: int) -> int:
    if plies == 0 or not children(board):
        return PAYOFFS[winner(board)]
    choose = max if player(board) == "X" else min
    return choose(_short_sighted(child, plies - 1) for child in children(board).values())


def _looking_ahead(board: str, *, plies: int) -> int:
    after = children(board)
    choose = max if player(board) == "X" else min
    free = [square for square in _CENTRE_CORNERS_EDGES if square in after]
    return choose(free, key=lambda square: _short_sighted(after[square], plies - 1))


# Looking six plies ahead is enough to play perfectly.
RULES_OF_THUMB: list[Callable[[str], int]] = [
    *(partial(_by_priorities, forks=forks) for forks in (False, True)),
    *(partial(_looking_ahead, plies=plies) for plies in range(1, 6)),
]


@cache
def _by_two_helpers(choose: Choose, after_max: Choose, after_min: Choose, board: str) -> float:
    """The value by a `max_value` and a `min_value`, where each may call either of the two."""
    below = after_max if choose is max else after_min
    values = (_by_two_helpers(below, after_max, after_min, c) for c in children(board).values())
    return float(choose(values, default=PAYOFFS[winner(board)]))


@cache
def _sum_of_outcomes(board: str) -> float:
    return sum(map(_sum_of_outcomes, children(board).values())) + PAYOFFS[winner(board)]


@cache
def _mean_of_children(board: str) -> float:
    values = list(map(_mean_of_children, children(board).values()))
    return round(sum(values) / len(values), 9) if values else PAYOFFS[winner(board)]


def _searches(board: str) -> Iterator[tuple[str, Choose, Valuation]]:
    """Each mistake's name, and how it chooses and values on this board."""
    mover = player(board)
    own, other = (max, min) if mover == "X" else (min, max)

    def helpers(first: Choose, after_max: Choose = min, after_min: Choose = max) -> Valuation:
        return partial(_by_two_helpers, first, after_max, after_min)

    yield "always-maximise", max, helpers(max, max, max)
    yield "root-assumed-max", max, value
    yield "root-assumed-max", max, helpers(min)
    yield "min-max-swapped", other, helpers(own)
    yield "min-max-swapped", other, value
    yield "always-minimise", min, helpers(min, min, min)
    yield "always-minimise", min, helpers(max)
    yield "always-minimise", min, value
    for for_x, for_o, after_max, after_min in product((min, max), repeat=4):
        name = "same-player-twice"
        if for_x is for_o is (after_max if for_x is max else after_min):
            name = "always-maximise" if for_x is max else "always-minimise"
        yield name, own, helpers(for_x if mover == "X" else for_o, after_max, after_min)
    for plies in (2, 3, 4):
        yield "rule-of-thumb", own, partial(_short_sighted, plies=plies)
    yield "outcomes-added-up", own, _sum_of_outcomes
    yield "outcomes-added-up", own, _mean_of_children
    yield "last-move-not-scored", own, lambda child: value(child) if children(child) else 0
    if board[_CENTRE] == ".":
        yield "centre-first", max, lambda child: child[_CENTRE] != "."
    else:
        yield "centre-first", own, value


def choices(board: str) -> Iterator[tuple[str, tuple[int, ...]]]:
    """For each form of each mistake: its name, and the squares that it may choose, whatever its
    order of moves and its way with ties. The forms come in one order on every unfinished board.

    Each has a twin that first looks for a win or a block, as many students' searches do."""
    urgent = tuple(_urgent(board))
    for name, choose, valuation in _searches(board):
        values = {square: valuation(child) for square, child in children(board).items()}
        best = tuple(square for square in values if values[square] == choose(values.values()))
        yield name, best
        yield name, urgent or best
    yield from (("rule-of-thumb", (rule(board),)) for rule in RULES_OF_THUMB)


def past_the_end(board: str) -> frozenset[str]:
    """The boards that can follow this one only if play goes on after a win."""
    legal, any_way = {board}, {board}
    found: set[str] = set()
    while any_way:
        legal = {child for each in legal for child in children(each).values()}
        any_way = {result(each, square) for each in any_way for square in empty_squares(each)}
        found |= any_way - legal
    return frozenset(found)
