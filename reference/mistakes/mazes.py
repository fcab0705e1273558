"""Models of the corners problem and of finding the closest dot, each right or with one mistake."""

from collections.abc import Sequence
from typing import Any

from reference import graph_search
from reference.mazes import Cell, Maze, manhattan


class Corners:
    """A state is a cell, and a list of the corners that were visited."""

    def __init__(self, maze: Maze, mistake: str = "") -> None:
        self._maze, self._mistake, self._corners = maze, mistake, maze.start[1]

    def getStartState(self) -> Any:
        return self._maze.start[0], []

    def isGoalState(self, state: Any) -> bool:
        needed = 1 if self._mistake == "any-corner-is-a-goal" else len(self._corners)
        return len(state[1]) >= needed

    def getSuccessors(self, state: Any) -> list[Any]:
        cell, visited = state
        successors = []
        for move, to in self._maze.exits[cell].items():
            own = visited if self._mistake == "corners-shared-by-all-states" else list(visited)
            if to in self._corners and (to not in own or self._mistake == "corner-counted-twice"):
                own.append(to)
            successors.append(((to, own), move, 1))
        return successors


class _WayTo:
    def __init__(self, maze: Maze, goals: Sequence[Cell]) -> None:
        self.start, self._exits, self._goals = maze.start[0], maze.exits, goals

    def is_goal(self, cell: Cell) -> bool:
        return cell in self._goals

    def successors(self, cell: Cell) -> list[graph_search.Step]:
        return [(move, to, 1) for move, to in self._exits[cell].items()]


def closest_dot(maze: Maze, mistake: str = "") -> graph_search.Path:
    cell, dots = maze.start[0], sorted(maze.start[1])
    if mistake == "walls-ignored":
        dots = [min(dots, key=lambda dot: manhattan(cell, dot))]
    is_optimal = mistake != "search-not-optimal"
    search = graph_search.breadth_first if is_optimal else graph_search.depth_first
    path = search(_WayTo(maze, dots))
    assert path is not None, "every cell of a maze can be reached"
    return path
