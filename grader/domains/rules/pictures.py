"""A position of a course's game, for feedback."""

from __future__ import annotations

from collections.abc import Sequence

from grader.core.text import plural
from grader.domains.rules.script import Board, spoken
from grader.figures.model import Grid, Highlight

_MOST_MOVES_LISTED = 12


def grid_of(board: Board, title: str, differing_from: Board = ()) -> Grid:
    width = max(map(len, board))
    rows = [[*row, *[""] * (width - len(row))] for row in board]
    different = [
        (row, column)
        for row, (own, other) in enumerate(zip(board, differing_from, strict=False))
        for column, (a, b) in enumerate(zip(own, other, strict=False))
        if a != b
    ]
    highlights = [Highlight("ring", different)] if different else []
    return Grid(rows, title, highlights, numbered="both", cell_size=32)


def where(line: Sequence[str]) -> str:
    """A sentence that says how the position is reached."""
    if not line:
        return "This is the position at the start of the game."
    if len(line) > _MOST_MOVES_LISTED:
        return f"This position comes after {plural(len(line), 'move')}, which the snippet has."
    return f"This is the position after {', '.join(f'`{spoken(name)}`' for name in line)}."
