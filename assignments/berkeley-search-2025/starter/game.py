"""Names that the files of a Berkeley project may import."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, ClassVar


class Agent:
    def __init__(self, index: int = 0) -> None:
        self.index = index

    def getAction(self, state: Any) -> Any:
        raise NotImplementedError


class Directions:
    NORTH, SOUTH, EAST, WEST, STOP = "North", "South", "East", "West", "Stop"

    LEFT: ClassVar = {NORTH: WEST, WEST: SOUTH, SOUTH: EAST, EAST: NORTH, STOP: STOP}
    RIGHT: ClassVar = {after: before for before, after in LEFT.items()}
    REVERSE: ClassVar = {NORTH: SOUTH, SOUTH: NORTH, EAST: WEST, WEST: EAST, STOP: STOP}


_STEPS = {"North": (0, 1), "South": (0, -1), "East": (1, 0), "West": (-1, 0), "Stop": (0, 0)}


class Actions:
    _directions = _STEPS

    @staticmethod
    def reverseDirection(action: str) -> str:
        return Directions.REVERSE[action]

    @staticmethod
    def directionToVector(direction: str, speed: float = 1.0) -> tuple[float, float]:
        across, up = _STEPS[direction]
        return across * speed, up * speed

    @staticmethod
    def vectorToDirection(vector: Sequence[float]) -> str:
        across, up = vector
        signs = (0, up / abs(up)) if up else (across and across / abs(across), 0)
        return next(direction for direction, step in _STEPS.items() if step == signs)

    @staticmethod
    def getLegalNeighbors(position: Sequence[float], walls: Grid) -> list[tuple[int, int]]:
        """The cell itself is among them."""
        cells = ((round(position[0]) + dx, round(position[1]) + dy) for dx, dy in _STEPS.values())
        inside = ((x, y) for x, y in cells if 0 <= x < walls.width and 0 <= y < walls.height)
        return [(x, y) for x, y in inside if not walls[x][y]]

    @staticmethod
    def getSuccessor(position: Sequence[float], action: str) -> tuple[float, float]:
        across, up = _STEPS[action]
        return position[0] + across, position[1] + up


class Grid:
    """A board of booleans, read as `grid[x][y]`."""

    def __init__(self, width: int, height: int, initialValue: bool = False) -> None:
        self.width, self.height = width, height
        self.data = [[initialValue] * height for _ in range(width)]

    def __getitem__(self, x: int) -> list[bool]:
        return self.data[x]

    def __setitem__(self, x: int, column: list[bool]) -> None:
        self.data[x] = column

    def __eq__(self, other: object) -> bool:
        return self.data == getattr(other, "data", None)

    def __hash__(self) -> int:
        return hash(self.packBits())

    def __str__(self) -> str:
        rows = list(zip(*self.data, strict=True))[::-1]
        return "\n".join("".join(str(cell)[0] for cell in row) for row in rows)

    def packBits(self) -> tuple[Any, ...]:
        return tuple(map(tuple, self.data))

    def copy(self) -> Grid:
        twin = Grid(0, self.height)
        twin.width, twin.data = self.width, [column[:] for column in self.data]
        return twin

    deepCopy = shallowCopy = copy

    def asList(self, key: bool = True) -> list[tuple[int, int]]:
        columns = enumerate(self.data)
        return [(x, y) for x, column in columns for y, cell in enumerate(column) if cell == key]

    def count(self, item: bool = True) -> int:
        return sum(column.count(item) for column in self.data)
