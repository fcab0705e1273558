"""The 8-puzzle's boards, in words and pictures."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from grader.core.results import Picture
from grader.core.text import listing, plural
from grader.domains.graphs.conventions.heuristics import Board, unpacked
from grader.domains.graphs.heuristics import StateSpace

MOST_WRITTEN = 50
_GOAL: Board = (1, 2, 3, 4, 5, 6, 7, 8, 0)


@dataclass(frozen=True, kw_only=True)
class Boards(StateSpace):
    # Nine bytes for each board.
    packed: bytes

    def _board(self, state: int) -> Board:
        return tuple(self.packed[9 * state : 9 * state + 9])

    def describe(self) -> dict[str, Any]:
        costs = self.costs
        if len(costs) > MOST_WRITTEN:
            return {"boards": f"{len(costs):,}, from {min(costs)} to {max(costs)} moves"}
        return {"boards": [list(board) for board in unpacked(self.packed)]}

    def state_in_words(self, state: int) -> str:
        return f"for `{self._board(state)}`"

    def best_path_in_words(self, state: int) -> str:
        return "slide " + listing([str(tile) for tile, _ in _moves(best_path(self._board(state)))])

    def picture(self, states: Sequence[int], *, solved: bool) -> Picture:
        boards = [self._board(state) for state in states]
        return picture_of(best_path(boards[0]) if solved else boards, solved=solved)


def picture_of(boards: Sequence[Board], *, solved: bool) -> Picture:
    moves = _moves(boards)
    panels = [_panel("Board", boards[0]), *(_panel(f"Slide {tile}", b) for tile, b in moves)]
    caption = f"Solved in {plural(len(moves), 'move')}" if solved else "The board"
    return Picture("squares", {"caption": caption, "panels": panels, "tiles": True})


def _panel(title: str, board: Board) -> dict[str, Any]:
    rows = ["".join(str(tile or "_") for tile in board[at : at + 3]) for at in (0, 3, 6)]
    return {"title": title, "rows": rows, "path": []}


def _moves(path: Sequence[Board]) -> list[tuple[int, Board]]:
    """Each tile that slides, and the board after it."""
    return [(after[before.index(0)], after) for before, after in pairwise(path)]


def _neighbours(board: Board) -> Iterator[Board]:
    blank = board.index(0)
    for square, tile in enumerate(board):
        if abs(square // 3 - blank // 3) + abs(square % 3 - blank % 3) == 1:
            after = list(board)
            after[blank], after[square] = tile, 0
            yield tuple(after)


def best_path(board: Board) -> list[Board]:
    """By breadth-first search from both ends, as the kit has no table of every board's cost."""
    forward, backward = [{board}], [{_GOAL}]
    while not forward[-1] & backward[-1]:
        layers = forward if len(forward) < len(backward) else backward
        layers.append(
            {b for each in layers[-1] for b in _neighbours(each)}.difference(*layers[-2:])
        )
    path = [min(forward[-1] & backward[-1])]
    for layer in reversed(forward[:-1]):
        path.insert(0, min(layer.intersection(_neighbours(path[0]))))
    for layer in reversed(backward[:-1]):
        path.append(min(layer.intersection(_neighbours(path[-1]))))
    return path
