"""The two named heuristics, and otherwise a table of true costs."""

from functools import cache
from typing import Any

TASK: dict[str, Any] = {}
GOAL = (1, 2, 3, 4, 5, 6, 7, 8, 0)


def apart(one: int, other: int) -> int:
    return abs(one // 3 - other // 3) + abs(one % 3 - other % 3)


@cache
def table() -> dict[tuple[int, ...], int]:
    costs: dict[tuple[int, ...], int] = {GOAL: 0}
    pending = list(costs)
    for board in pending:
        blank = board.index(0)
        for square in (at for at in range(9) if apart(at, blank) == 1):
            tiles = list(board)
            tiles[blank], tiles[square] = tiles[square], 0
            after = tuple(tiles)
            if after not in costs:
                costs[after] = costs[board] + 1
                pending.append(after)
    return costs


def right(board: tuple[int, ...]) -> int:
    if TASK["heuristic"] is None:
        return table()[board]
    distances = [apart(at, tile - 1) for at, tile in enumerate(board) if tile]
    return sum(map(bool, distances) if TASK["heuristic"] == "misplaced" else distances)
