"""A small maze, for trying out your code. Do not hand this file in.

    state = GameState(["%%%%%", "%.P.%", "%. .%", "%%%%%"])
    tour = Tour(CornersProblem(state))
    print(tour.state("WS"))   # your problem's state after going West and then South

In a maze, % is a wall, . a dot and P is Pacman. The cell (0, 0) is at the bottom left.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from types import SimpleNamespace
from typing import Any

from grader.domains.pacman.berkeley_game import Actions, Grid

MOVES = {"E": "East", "N": "North", "S": "South", "W": "West"}


class GameState:
    """It has no ghosts and no capsules."""

    def __init__(self, rows: Sequence[str]) -> None:
        self._walls, self._food = (Grid(len(rows[0]), len(rows)) for _ in range(2))
        for y, row in enumerate(reversed(rows)):
            for x, sign in enumerate(row):
                self._walls[x][y], self._food[x][y] = sign == "%", sign == "."
                if sign == "P":
                    self._position = x, y

    @property
    def data(self) -> Any:
        walls = self._walls
        layout = SimpleNamespace(walls=walls, width=walls.width, height=walls.height)
        return SimpleNamespace(food=self._food, layout=layout)

    def getWalls(self) -> Grid:
        return self._walls

    def getFood(self) -> Grid:
        return self._food

    def getPacmanPosition(self) -> tuple[int, int]:
        return self._position

    def hasWall(self, x: int, y: int) -> bool:
        return self._walls[x][y]

    def hasFood(self, x: int, y: int) -> bool:
        return self._food[x][y]

    def getNumFood(self) -> int:
        return self._food.count()

    def isWin(self) -> bool:
        return not self.getNumFood()

    def getCapsules(self) -> list[Any]:
        return []

    getGhostStates = getGhostPositions = getCapsules

    def getLegalActions(self, agentIndex: int = 0) -> list[str]:
        moves = [*MOVES.values(), "Stop"]
        return [m for m in moves if not self.hasWall(*self._after(m))]

    getLegalPacmanActions = getLegalActions

    def generateSuccessor(self, agentIndex: int, action: str) -> GameState:
        if action not in self.getLegalActions():
            raise ValueError(f"{action!r} is not a legal move at {self._position}")
        after = self.deepCopy()
        x, y = after._position = self._after(action)
        after._food[x][y] = False
        return after

    generateChild = generateSuccessor

    def generatePacmanSuccessor(self, action: str) -> GameState:
        return self.generateSuccessor(0, action)

    def deepCopy(self) -> GameState:
        twin = copy(self)
        twin._food = self._food.copy()
        return twin

    def walk(self, actions: Sequence[str]) -> list[tuple[int, int]]:
        """The cells that these actions pass through, as far as they are legal."""
        state, cells = self, [self._position]
        for action in actions:
            if action not in state.getLegalActions():
                break
            state = state.generatePacmanSuccessor(action)
            cells.append(state._position)
        return cells

    def _after(self, action: str) -> tuple[int, int]:
        x, y = Actions.getSuccessor(self._position, action)
        return int(x), int(y)


class Tour:
    """The states of a search problem, each known by the initials of the moves that lead to it."""

    def __init__(self, problem: Any) -> None:
        self.problem = problem
        self._states = {"": problem.getStartState()}
        self._options: dict[str, dict[str, tuple[Any, Any]]] = {}

    def offers(self, path: str) -> bool:
        """Whether the problem offers each of these moves in turn."""
        if path not in self._states and self.offers(before := path[:-1]):
            if before not in self._options:
                self._expand(before)
            if option := self._options[before].get(MOVES[path[-1]]):
                self._states[path] = option[0]
        return path in self._states

    def state(self, path: str) -> Any:
        if not self.offers(path):
            raise LookupError(f"{type(self.problem).__name__} does not offer the moves {path!r}")
        return self._states[path]

    def readings(self, paths: Sequence[str]) -> Iterator[tuple[bool, str] | None]:
        """For each, whether it ends in a goal, and the moves from there with their costs. None for
        one that is not offered."""
        for path in paths:
            if self.offers(path):
                is_goal, options = self._expand(path), sorted(self._options[path].items())
                moves = [f"{move} for {cost}".removesuffix(".0") for move, (_, cost) in options]
                yield is_goal, ", ".join(moves) or "no moves"
            else:
                yield None

    def _expand(self, path: str) -> bool:
        """As a search does, it tests for a goal first."""
        problem, state = self.problem, self.state(path)
        is_goal = bool(problem.isGoalState(state))
        # Some editions have only `expand`.
        name = "expand" if "expand" in vars(type(problem)) else "getSuccessors"
        successors = getattr(problem, name)(state)
        if not isinstance(successors, Iterable):
            successors = [successors]
        options = self._options[path] = {}
        for successor in successors:
            match successor:
                case (after, action, cost):
                    options[str(action)] = after, cost
                case _:
                    options[f"{successor!r:.60}"] = None, "no stated cost"
        options.pop("Stop", None)
        return is_goal
