"""The maze questions of Berkeley's search project. A case's visible part is a maze's rows, and
the paths to the states that are asked about."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeVar, cast

from grader.contract.convention import Convention, Source
from grader.core.case import Case
from grader.domains.graphs.conventions.heuristics import UNREACHED, HeuristicConvention
from grader.domains.graphs.conventions.search import PROJECT_FILES, STAND_IN
from grader.domains.graphs.settings import (
    ClosestDotSettings,
    CornersSettings,
    MazeHeuristicSettings,
)
from grader.domains.graphs.worlds.maze import MOVES, GameState, Tour
from grader.domains.pacman.berkeley_game import Actions
from grader.domains.pacman.modules import SUPPORT, install_modules
from grader.sandbox.child.world import Ask, World

S = TypeVar("S")
Cell = tuple[int, int]
# From a state's record of the corners, to that record once Pacman is on a cell.
Visit = Callable[[Any, Cell], Any]


class _InAMaze(Convention[S]):
    support: Mapping[str, str] = {"maze.py": GameState.__module__, **SUPPORT}
    project_files = PROJECT_FILES

    def install(self) -> None:
        install_modules(GameState)

    def _source(self, case: Case, call: str, *setup: str) -> Source:
        rows = [f"    {row!r}," for row in case.visible[0]]
        maze = "state = GameState([", *rows, "])"
        return Source(call, [*maze, *setup], ["from maze import GameState, Tour"])


class MazeHeuristicConvention(_InAMaze[MazeHeuristicSettings], HeuristicConvention[Any]):
    @property
    def builds_on(self) -> str:
        return self.settings.problem

    def states(self, visible: Any) -> Sequence[Any]:
        paths: Sequence[str] = visible[1]
        return paths

    def only(self, visible: Any, positions: Sequence[int]) -> Any:
        return visible[0], [visible[1][at] for at in positions]

    def _estimator(self, function: Any, world: World) -> Callable[[Any], Any]:
        tour = Tour(getattr(world.module, self.settings.problem)(GameState(world.visible[0])))

        def estimate(path: str) -> Any:
            return function(tour.state(path), tour.problem) if tour.offers(path) else UNREACHED

        return estimate

    def source_for(self, case: Case, states: Iterable[Any]) -> Source:
        calls = ", ".join(f"{self.task.callee}(tour.state({p!r}), tour.problem)" for p in states)
        problem = self.settings.problem
        source = self._source(case, f"[{calls}]", f"tour = Tour({problem}(state))")
        own = f"from {self.task.file.removesuffix('.py')} import {problem}"
        return source._replace(imports=[own, *source.imports])

    def rules(self) -> Iterator[str]:
        yield f"The states come from your own `{self.settings.problem}`. Return a number."


class CornersConvention(_InAMaze[CornersSettings]):
    def call(self, function: Any, world: World) -> Any:
        rows, paths = world.visible
        return list(Tour(function(GameState(rows))).readings(paths))

    def stand_in(self, own: Any, ask: Ask) -> Callable[..., Any]:
        return _with_right_rules(own, lambda: ask(STAND_IN))

    def call_source(self, case: Case) -> Source:
        return self.source_until(case, len(case.visible[1]))

    def source_until(self, case: Case, count: int) -> Source:
        """The earlier states are visited too, as expanding one may change another."""
        tour = f"tour = Tour({self.task.callee}(state))"
        paths = f"paths = {' '.join(case.visible[1][:count])!r}.split(' ')"
        return self._source(case, "list(tour.readings(paths))[-1]", tour, paths)

    def rules(self) -> Iterator[str]:
        yield (
            "Represent a state as you like. `goal`: it is a goal just when all four corners have "
            "been visited. `successors`: it has one for each legal move, at a cost of 1. Pacman "
            "does not start in a corner."
        )


def _with_right_rules(own: Any, note_use: Callable[[], object]) -> Callable[..., Any]:
    """The student's `CornersProblem` with a right goal test and right successors, on which to judge
    their heuristic. Its states keep their form, so it is left as it is unless its start state is a
    cell and one of the usual records of the corners."""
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
    if kind is dict and all(corner in start for corner in corners):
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


class ClosestDotConvention(_InAMaze[ClosestDotSettings]):
    def call(self, function: Any, world: World) -> Any:
        return function(GameState(world.visible[0]))

    def call_source(self, case: Case) -> Source:
        return self._source(case, f"{self.task.callee}(state)")

    def rules(self) -> Iterator[str]:
        yield "Return a shortest list of moves to a dot. If several dots are closest, any will do."
