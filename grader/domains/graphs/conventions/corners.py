"""A right `CornersProblem` with the student's own states, on which to judge their heuristic."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, cast

from grader.domains.graphs.worlds.maze import MOVES, GameState
from grader.domains.pacman.berkeley_game import Actions

Cell = tuple[int, int]
# From a state's record of the corners, to that record once Pacman is on a cell.
Visit = Callable[[Any, Cell], Any]


def with_right_rules(own: Any, note_use: Callable[[], object]) -> Callable[..., Any]:
    """Their class, with a right goal test and right successors if its start state is a cell and
    one of the usual records of the corners. Otherwise it keeps its own."""
    if not isinstance(own, type):
        return cast(Callable[..., Any], own)

    class CornersProblem(own):  # type: ignore[misc]
        def __init__(self, game: GameState) -> None:
            super().__init__(game)
            walls = game.getWalls()
            corners = [(x, y) for x in (1, walls.width - 2) for y in (1, walls.height - 2)]
            match start := self.getStartState():
                case (cell, record) if cell == game.getPacmanPosition():
                    visit = _way_to_visit(record, list(getattr(self, "corners", corners)))
                case _:
                    visit = None
            if visit is None:
                return
            note_use()

            def is_goal(state: Any) -> bool:
                return all(visit(state[1], corner) == state[1] for corner in corners)

            def successors(state: Any) -> list[tuple[Any, str, int]]:
                steps = ((move, Actions.getSuccessor(state[0], move)) for move in MOVES.values())
                cells = ((move, (int(x), int(y))) for move, (x, y) in steps)
                pair = list if type(start) is list else tuple
                return [
                    (pair([(x, y), visit(state[1], (x, y))]), move, 1)
                    for move, (x, y) in cells
                    if not walls[x][y]
                ]

            self.isGoalState, self.getSuccessors = is_goal, successors

    return CornersProblem


def _way_to_visit(start: Any, corners: Sequence[Cell]) -> Visit | None:
    """The start's record holds the corners that were visited, those that are left, or a flag for
    each. Every visit makes a new record."""
    kind = type(start)
    if kind is dict and list(start) and all(corner in start for corner in corners):
        return lambda flags, cell: flags | ({cell: not start[cell]} if cell in start else {})
    if kind not in (tuple, list, set, frozenset):
        return None
    if not start:
        return lambda visited, cell: kind(
            [*visited, cell] if cell in corners and cell not in visited else visited
        )
    if len(start) != len(corners):
        return None
    if all(corner in corners for corner in start):
        return lambda left, cell: kind(corner for corner in left if corner != cell)
    if all(flag in (False, True) for flag in start):
        return lambda flags, cell: kind(
            not first if corner == cell else flag
            for corner, first, flag in zip(corners, start, flags, strict=True)
        )
    return None
