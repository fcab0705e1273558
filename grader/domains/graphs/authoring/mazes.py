"""Making and shrinking mazes, and two of Berkeley's questions about them: the corners problem, and
the way to the closest dot."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from grader.contract.diagnostics import Shrinker
from grader.contract.kind import Kind
from grader.contract.models import Model, Models, covering_cases
from grader.core.case import Case, Lookup, Outcome, Run
from grader.core.dice import Dice
from grader.core.tasks import RANDOM_CASES
from grader.domains.graphs.conventions.mazes import ClosestDotConvention, CornersConvention
from grader.domains.graphs.conventions.search import STAND_IN
from grader.domains.graphs.mazes import (
    CORNERS_MISTAKES,
    DOT_MISTAKES,
    ClosestDotAssessment,
    ClosestDotJudge,
    CornersAssessment,
    CornersJudge,
    Dots,
    Reading,
    Rows,
)
from grader.domains.graphs.settings import ClosestDotSettings, CornersSettings
from grader.domains.graphs.worlds.maze import Tour
from grader.sandbox.child.plain import plain
from reference.graph_search import distances
from reference.mazes import Cell, Maze, State
from reference.mistakes.mazes import Corners, closest_dot
from reference.programs import program


class Shape(NamedTuple):
    """The inside of a maze. With None for the dots, there is one in each corner."""

    width: int
    height: int
    walls: int = 0
    dots: int | None = None


FAMILY = "mazes"
# These are long enough for coordinates of two digits, and for a bound on depth or distance to show.
LONG_ROOM, _LONGEST_WAY = Shape(11, 2), 57
_MOST_CELLS, _MOST_DOTS = 60, 6
# The families for the closest dot: two with their numbers of walls, and one of corridors.
_WALLS, _LONG_WAYS = {"open rooms": 0, "mazes": 7}, "long ways"


def random_maze(shape: Shape, dice: Dice) -> Rows:
    width, height, walls, dots = shape
    corners = _corners(width, height) if dots is None else set()
    while True:
        cells = dice.shuffled([(x, y) for x in range(width) for y in range(height)])
        others = [cell for cell in cells if cell not in corners]
        signs = dict(zip(others, "P" + "%" * walls + "." * (dots or 0), strict=False))
        signs |= dict.fromkeys(corners, ".")
        inside = ["".join(signs.get((x, y), " ") for x in range(width)) for y in range(height)]
        rows = walled(inside)
        if not _why_not_allowed(rows, corners=dots is None):
            return rows


def hidden_mazes(shapes: Sequence[Shape], dice: Dice) -> list[Rows]:
    return [random_maze(shape, dice.split(tuple(shape))) for shape in shapes]


def walled(inside: Sequence[str]) -> Rows:
    edge = "%" * (len(inside[0]) + 2)
    return edge, *(f"%{row}%" for row in inside), edge


def _corners(width: int, height: int) -> set[Cell]:
    return {(x, y) for x in (0, width - 1) for y in (0, height - 1)}


def _why_not_allowed(rows: Rows, *, corners: bool) -> str:
    """Why the handout's promises do not allow this maze, or ""."""
    inside, signs = [row[1:-1] for row in rows[1:-1]], "".join(rows)
    if not inside or walled(inside) != rows or len(set(map(len, rows))) > 1:
        return "a maze is rows of one length, with % all the way round"
    if signs.count("P") != 1 or "." not in signs or not set(signs) <= set("%.P "):
        return "a maze has one P, at least one dot, and otherwise only % and spaces"
    dots = {(x, y) for y, row in enumerate(inside) for x, sign in enumerate(row) if sign == "."}
    if corners and (len(dots) != 4 or dots != _corners(len(inside[0]), len(inside))):
        return "put a dot into each of the four corners, and nowhere else"
    maze = Maze(rows)
    if len(maze.exits) > _MOST_CELLS or len(dots) > _MOST_DOTS:
        return f"a maze may have {_MOST_CELLS} cells and {_MOST_DOTS} dots"
    reached = distances([maze.start[0]], lambda cell: maze.exits[cell].values())
    return "" if len(reached) == len(maze.exits) else "Pacman must be able to reach every cell"


def read_maze(written: Mapping[str, Any], *, corners: bool) -> Rows:
    rows = written.get("maze")
    rows = rows.split("\n") if type(rows) is str else rows
    if set(written) != {"maze"} or type(rows) is not list or set(map(type, rows)) != {str}:
        raise ValueError("give `maze`, as rows of text")
    rows = tuple(row.strip() for row in rows if row.strip())
    if reason := _why_not_allowed(rows, corners=corners):
        raise ValueError(reason)
    return rows


class MazeShrinker(Shrinker[Case]):
    def __init__(self, make_case: Callable[[str, Rows], Case], *, corners: bool) -> None:
        self._make_case, self._corners = make_case, corners

    def size(self, case: Case) -> Any:
        signs = "".join(case.visible[0])
        return len(signs), signs.count("."), signs.count("%")

    def simpler(self, case: Case) -> Iterator[Case]:
        """The maze without a row, without a column, or without one wall or dot."""
        inside = [row[1:-1] for row in case.visible[0][1:-1]]
        options = [inside[:y] + inside[y + 1 :] for y in range(len(inside))]
        options += ([row[:x] + row[x + 1 :] for row in inside] for x in range(len(inside[0])))
        for y, row in enumerate(inside):
            cleared = (f"{row[:x]} {row[x + 1 :]}" for x, sign in enumerate(row) if sign in ".%")
            options += ([*inside[:y], each, *inside[y + 1 :]] for each in cleared)
        for rows in dict.fromkeys(walled(option) for option in options if option):
            if not _why_not_allowed(rows, corners=self._corners):
                yield self._make_case("example", rows)


class Walk:
    """A breadth-first walk of a maze's states, and the path to each as the initials of its moves.

    With `every_edge`, a state is listed again for each further move that leads to it, as the
    student's own state may differ by the way that it came.
    """

    def __init__(self, maze: Maze, *, every_edge: bool) -> None:
        self.paths, self.states = [""], [maze.start]
        self.edges: list[tuple[int, int]] = []
        first = {maze.start: 0}
        for at, state in enumerate(self.states):
            if first[state] != at or maze.is_goal(state):
                continue
            for move, after, _ in maze.successors(state):
                if every_edge or after not in first:
                    self.paths.append(self.paths[at] + move[0])
                    self.states.append(after)
                first.setdefault(after, len(self.states) - 1)
                self.edges.append((at, len(self.states) - 1 if every_edge else first[after]))


class CornersProblem(Kind[CornersSettings]):
    settings_class = CornersSettings

    def judge(self) -> CornersJudge:
        return CornersJudge(CornersConvention(self.task), CornersAssessment, CORNERS_MISTAKES)

    def models(self) -> CornersModels:
        return CornersModels(self.task)

    def shrinker(self) -> MazeShrinker:
        return MazeShrinker(_corners_case, corners=True)

    def stand_in(self) -> Lookup:
        return Lookup({STAND_IN: True})

    def public_cases(self, dice: Dice) -> list[Case]:
        shapes = Shape(3, 2), Shape(3, 4, walls=2), LONG_ROOM
        return [_corners_case(FAMILY, random_maze(shape, dice)) for shape in shapes]

    def cases(self, dice: Dice) -> list[Case]:
        shapes = Shape(2, 3), Shape(4, 3, walls=2)
        return [_corners_case(FAMILY, rows) for rows in hidden_mazes(shapes, dice)]

    def probes(self, public_cases: Sequence[Case]) -> Sequence[Case]:
        return public_cases

    def own_case(self, written: Mapping[str, Any], family: str) -> Case:
        return _corners_case(family, read_maze(written, corners=True))


def _corners_case(family: str, rows: Rows) -> Case:
    maze = Maze(rows)
    walk = Walk(maze, every_edge=True)
    states = dict(zip(walk.paths, walk.states, strict=True))
    # Go out of the first corner and back, again and again, which must reach no goal.
    path = next(path for path, (_, corners_left) in states.items() if len(corners_left) == 3)
    state = states[path]
    out, (beside, _), _ = next(step for step in maze.successors(state) if not maze.is_goal(step[1]))
    back = next(move for move, to in maze.exits[beside].items() if to == state[0])
    for move in (out, back) * 4:
        path += move[0]
        state = next(after for each, after, _ in maze.successors(state) if each == move)
        states[path] = state
    readings = [_right_reading(maze, state) for state in states.values()]
    return Case(family, (rows, list(states)), expected=readings)


def _right_reading(maze: Maze, state: State) -> Reading:
    if maze.is_goal(state):
        return Reading(state, True, None)
    return Reading(state, False, ", ".join(f"{m} for 1" for m in sorted(maze.exits[state[0]])))


class CornersModels(Models[CornersSettings]):
    def right_program(self) -> str:
        return program("mazes", role="problem")

    def right(self) -> Sequence[Model]:
        return [Model("a list of visited corners", partial(_readings, ""))]

    def wrong(self) -> Sequence[Model]:
        is_seen = "goal" in self.task.points
        return [Model(m.name, partial(_readings, m.name), is_seen) for m in CORNERS_MISTAKES]


def _readings(mistake: str, case: Case) -> Run:
    rows, paths = case.visible
    return Run(Outcome.RETURNED, plain(list(Tour(Corners(Maze(rows), mistake)).readings(paths))))


class ClosestDot(Kind[ClosestDotSettings]):
    settings_class = ClosestDotSettings
    uses_stand_ins = True

    def judge(self) -> ClosestDotJudge:
        return ClosestDotJudge(ClosestDotConvention(self.task), ClosestDotAssessment, DOT_MISTAKES)

    def models(self) -> ClosestDotModels:
        return ClosestDotModels(self.task)

    def shrinker(self) -> MazeShrinker:
        return MazeShrinker(_dot_case, corners=False)

    def public_cases(self, dice: Dice) -> list[Case]:
        draw = partial(_random_dot_case, dice)
        rooms = covering_cases(self.judge(), draw, list(_WALLS), 2, self.models().wrong())
        return [*rooms, _dot_case(_LONG_WAYS, walled([f"P{' ' * (_LONGEST_WAY - 1)}."]))]

    def cases(self, dice: Dice) -> list[Case]:
        corridor = random_maze(Shape(1, dice.between(20, 30), dots=1), dice)
        share = RANDOM_CASES // len(_WALLS)
        rooms = [_random_dot_case(dice, index, name) for name in _WALLS for index in range(share)]
        return [*rooms, _dot_case(_LONG_WAYS, corridor)]

    def probes(self, public_cases: Sequence[Case]) -> Sequence[Case]:
        return public_cases

    def own_case(self, written: Mapping[str, Any], family: str) -> Case:
        return _dot_case(family, read_maze(written, corners=False))

    def rules(self) -> Iterator[str]:
        yield f"The closest dot can be {_LONGEST_WAY} moves away."


def _random_dot_case(dice: Dice, index: int, family: str) -> Case:
    own = dice.split((family, index))
    width, height = own.pick([(6, 4), (4, 6), (5, 5)])
    shape = Shape(width, height, _WALLS[family], dots=own.between(1, 4))
    return _dot_case(family, random_maze(shape, own))


def _dot_case(family: str, rows: Rows) -> Case:
    maze = Maze(rows)
    cell, dots = maze.start
    apart = {dot: maze.distance(cell, dot) for dot in sorted(dots)}
    return Case(family, (rows,), expected=Dots(maze.start, apart, closest_dot(maze)))


class ClosestDotModels(Models[ClosestDotSettings]):
    def right_program(self) -> str:
        return program("mazes", role="closest")

    def right(self) -> Sequence[Model]:
        return [Model("breadth first", partial(_path, ""))]

    def wrong(self) -> Sequence[Model]:
        return [Model(mistake.name, partial(_path, mistake.name)) for mistake in DOT_MISTAKES]


def _path(mistake: str, case: Case) -> Run:
    return Run(Outcome.RETURNED, closest_dot(Maze(case.visible[0]), mistake))
