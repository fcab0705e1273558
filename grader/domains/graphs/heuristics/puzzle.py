"""The 8-puzzle's boards, in words and pictures."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

from grader.core.case import Case
from grader.core.results import Picture
from grader.core.text import listing, plural
from grader.domains.graphs.heuristics.chart import Chart
from grader.domains.graphs.heuristics.judge import HeuristicJudge

Board = tuple[int, ...]
MOST_WRITTEN = 50
_GOAL: Board = (1, 2, 3, 4, 5, 6, 7, 8, 0)


class PuzzleJudge(HeuristicJudge):
    def _chart(self, case: Case) -> Chart:
        chart: Chart = case.expected
        return chart

    def describe(self, case: Case) -> dict[str, Any]:
        costs = self._chart(case).costs
        if len(costs) > MOST_WRITTEN:
            return {"boards": f"{len(costs):,}, from {min(costs)} to {max(costs)} moves"}
        return {"boards": list(map(list, self.convention.states(case.visible)))}

    def _name(self, case: Case, state: int) -> str:
        return f"for `{_board(case, state)}`"

    def _way_out(self, case: Case, state: int) -> str:
        return "slide " + listing([str(tile) for tile, _ in solution(_board(case, state))])

    def _draw(self, case: Case, states: Sequence[int], *, solved: bool) -> Picture:
        first, *others = (_board(case, state) for state in states)
        steps = list(solution(first)) if solved else [(b[first.index(0)], b) for b in others]
        boards = [("Board", first), *((f"Slide {tile}", board) for tile, board in steps)]
        panels = [{"title": title, "rows": _rows(board), "path": []} for title, board in boards]
        caption = f"Solved in {plural(len(steps), 'move')}" if solved else "The board"
        return Picture("squares", {"caption": caption, "panels": panels, "tiles": True})


def _board(case: Case, state: int) -> Board:
    return tuple(case.visible[9 * state : 9 * state + 9])


def _rows(board: Board) -> list[str]:
    return ["".join(str(tile or "_") for tile in board[at : at + 3]) for at in (0, 3, 6)]


def _slides(board: Board) -> Iterator[Board]:
    blank = board.index(0)
    for square, tile in enumerate(board):
        if abs(square // 3 - blank // 3) + abs(square % 3 - blank % 3) == 1:
            yield tuple(0 if each == tile else each or tile for each in board)


def solution(board: Board) -> Iterator[tuple[int, Board]]:
    """Each tile to slide, and the board after it. Rings of boards grow from both ends until they
    touch, as no table is kept of the way from each board."""
    ours, theirs = [{board}], [{_GOAL}]
    while not ours[-1] & theirs[-1]:
        rings = ours if len(ours) < len(theirs) else theirs
        rings.append({b for each in rings[-1] for b in _slides(each)}.difference(*rings[-2:]))
    way = [min(ours[-1] & theirs[-1])]
    for rings in (ours, theirs):
        way.reverse()
        for ring in rings[-2::-1]:
            way.append(min(ring.intersection(_slides(way[-1]))))
    return ((after[before.index(0)], after) for before, after in pairwise(way))
