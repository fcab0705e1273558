"""Names that `multiAgents.py` may import. The grader always uses its own copy."""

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
    @staticmethod
    def reverseDirection(action: str) -> str:
        return Directions.REVERSE[action]

    @staticmethod
    def directionToVector(direction: str, speed: float = 1.0) -> tuple[float, float]:
        across, up = _STEPS[direction]
        return across * speed, up * speed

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

    def asList(self, key: bool = True) -> list[tuple[int, int]]:
        return [(x, y) for x in range(self.width) for y in range(self.height) if self[x][y] == key]

    def count(self, item: bool = True) -> int:
        return len(self.asList(item))
