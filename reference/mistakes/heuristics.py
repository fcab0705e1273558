"""Models of right and wrong heuristics, for the 8-puzzle and for mazes."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import combinations
from math import hypot
from operator import getitem

from reference import eight_puzzle, mazes
from reference.eight_puzzle import GOAL, Board, manhattan, misplaced
from reference.mazes import Maze, Metric, State

Estimate = Callable[[Board], float]
MazeEstimate = Callable[[Maze, State], float]


def _tile_by_tile(
    distance: Callable[[int, int], float], *, goal: Board = GOAL, blank: bool = False
) -> Estimate:
    """Adds up each tile's `distance` from its square to its home, and with `blank` the blank's."""
    table = [
        [distance(at, goal.index(tile)) if blank or tile > 0 else 0 for tile in range(9)]
        for at in range(9)
    ]
    return lambda board: sum(map(getitem, table, board))


def _by_rows_and_columns(combine: Callable[[int, int], float]) -> Callable[[int, int], float]:
    return lambda at, home: combine(at // 3 - home // 3, at % 3 - home % 3)


def _pairs_in_conflict(board: Board) -> float:
    lines = ([board[at] for at in line if board[at] - 1 in line] for line in eight_puzzle.LINES)
    return manhattan(board) + 2 * sum(a > b for line in lines for a, b in combinations(line, 2))


def puzzle_mistakes(heuristic: str | None) -> Iterator[tuple[str, Estimate]]:
    """`heuristic` is the one that is asked for, if any."""
    steps = _by_rows_and_columns(lambda down, across: abs(down) + abs(across))
    distances = {"misplaced": lambda at, home: at != home, "manhattan": steps}
    for distance in [distances[heuristic]] if heuristic else distances.values():
        yield "blank-counted", _tile_by_tile(distance, blank=True)
        for blank in (False, True):
            yield "homes-off-by-one", _tile_by_tile(distance, goal=tuple(range(9)), blank=blank)
    if heuristic == "misplaced":
        for blank in (False, True):
            yield "placed-tiles-counted", _tile_by_tile(lambda at, home: at == home, blank=blank)
        return
    yield "indices-subtracted", _tile_by_tile(lambda at, home: abs(at - home))
    yield "rows-with-fractions", _tile_by_tile(lambda a, b: abs(a / 3 - b / 3) + abs(a % 3 - b % 3))
    if heuristic:
        yield "signs-cancel", _tile_by_tile(_by_rows_and_columns(lambda a, b: a + b))
        yield "signs-cancel", _tile_by_tile(_by_rows_and_columns(lambda a, b: abs(a + b)))
        yield "straight-line-distance", _tile_by_tile(_by_rows_and_columns(hypot))
        yield "tiles-counted-not-distances", misplaced
        return
    yield "trivial-estimate", lambda board: 0
    yield "trivial-estimate", lambda board: int(board != GOAL)
    yield "heuristics-added", lambda board: manhattan(board) + misplaced(board)
    for weight in (2, 1.5, 3):
        yield "estimate-scaled", _tile_by_tile(partial(_scaled, weight, steps))
    yield "conflicts-counted-in-pairs", _pairs_in_conflict


def _scaled(weight: float, distance: Callable[[int, int], float], at: int, home: int) -> float:
    return weight * distance(at, home)


def _tour(state: State, distance: Metric, maze: Maze) -> float:
    cell, left, length = state[0], sorted(state[1]), 0.0
    while left:
        nearest = min(left, key=partial(distance, cell))
        length, cell = length + distance(cell, nearest), nearest
        left.remove(nearest)
    return length


def _count_added(pick: Callable[..., float], state: State, distance: Metric, maze: Maze) -> float:
    return pick((distance(state[0], dot) for dot in state[1]), default=0) + len(state[1])


_MAZE_MISTAKES: list[tuple[str, Callable[[State, Metric, Maze], float]]] = [
    ("nearest-first-tour", _tour),
    ("distances-added", lambda state, distance, _: sum(distance(state[0], d) for d in state[1])),
    ("count-added-to-distance", partial(_count_added, min)),
    ("count-added-to-distance", partial(_count_added, max)),
    (
        "reached-targets-counted",
        lambda state, distance, maze: mazes.farthest_dot((state[0], maze.start[1]), distance),
    ),
]


def _measured(model: Callable[..., float], by_maze: bool, maze: Maze, state: State) -> float:
    return model(state, maze.distance if by_maze else mazes.manhattan, maze)


def maze_mistakes() -> Iterator[tuple[str, MazeEstimate]]:
    yield "trivial-estimate", lambda maze, state: 0
    yield "trivial-estimate", lambda maze, state: min(1, len(state[1]))
    for name, model in _MAZE_MISTAKES:
        yield from ((name, partial(_measured, model, by_maze)) for by_maze in (False, True))


def maze_styles(*, corners: bool) -> Iterator[tuple[str, MazeEstimate]]:
    yield "a spanning tree", lambda maze, state: mazes.spanning_tree(state, mazes.manhattan)
    yield "the farthest, through the maze", lambda m, state: mazes.farthest_dot(state, m.distance)
    if corners:
        yield "the farthest corner", lambda maze, state: mazes.farthest_dot(state, mazes.manhattan)
