"""The 8-puzzle. A board lists its nine squares by rows, with 0 for the blank."""

from bisect import bisect
from dataclasses import dataclass
from functools import cache
from operator import getitem

from reference.graph_search import Step, distances

Board = tuple[int, ...]
GOAL: Board = (1, 2, 3, 4, 5, 6, 7, 8, 0)


def _apart(one: int, other: int) -> int:
    return abs(one // 3 - other // 3) + abs(one % 3 - other % 3)


_BESIDE = [[other for other in range(9) if _apart(square, other) == 1] for square in range(9)]
# By square and then by tile: how far that tile would be from home. The blank is no tile.
_FROM_HOME = [[_apart(at, tile - 1) if tile else 0 for tile in range(9)] for at in range(9)]
_IS_AWAY = [[min(1, distance) for distance in square] for square in _FROM_HOME]
LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8)]


def neighbours(board: Board) -> list[Board]:
    blank, boards = board.index(0), []
    for square in _BESIDE[blank]:
        tiles = list(board)
        tiles[blank], tiles[square] = tiles[square], 0
        boards.append(tuple(tiles))
    return boards


@dataclass(frozen=True)
class EightPuzzle:
    """An action is the tile that slides."""

    start: Board

    def is_goal(self, board: Board) -> bool:
        return board == GOAL

    def successors(self, board: Board) -> list[Step]:
        return [(board[after.index(0)], after, 1) for after in neighbours(board)]


@cache
def true_costs() -> dict[Board, int]:
    """h* for every board that can be solved. Moves can be undone, so search from the goal."""
    return distances([GOAL], neighbours)


def misplaced(board: Board) -> int:
    return sum(map(getitem, _IS_AWAY, board))


def manhattan(board: Board) -> int:
    return sum(map(getitem, _FROM_HOME, board))


def linear_conflict(board: Board) -> int:
    """Tiles in their home line cannot pass each other. Each that must step aside adds two."""
    aside = sum(
        _step_aside(line, (board[line[0]], board[line[1]], board[line[2]])) for line in LINES
    )
    return manhattan(board) + 2 * aside


@cache
def _step_aside(line: tuple[int, ...], tiles: tuple[int, ...]) -> int:
    """How many of the line's own tiles lie outside their longest increasing subsequence."""
    own = [tile for tile in tiles if tile - 1 in line]
    run: list[int] = []
    for tile in own:
        place = bisect(run, tile)
        run[place : place + 1] = [tile]
    return len(own) - len(run)
