"""The maze questions of Berkeley's search project."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any, TypeVar

from grader.contract.domain import Domain
from grader.contract.models import Model, covering_cases
from grader.core.case import Case, Lookup, Outcome, Run
from grader.core.dice import Dice
from grader.core.tasks import RANDOM_CASES
from grader.domains.graphs.authoring import mazes
from grader.domains.graphs.authoring.heuristics import Heuristic
from grader.domains.graphs.authoring.mazes import Paths, Rows
from grader.domains.graphs.conventions.mazes import (
    ClosestDotConvention,
    CornersConvention,
    MazeHeuristicConvention,
)
from grader.domains.graphs.conventions.search import STAND_IN
from grader.domains.graphs.heuristics.chart import Chart
from grader.domains.graphs.mazes.atlas import Atlas
from grader.domains.graphs.mazes.judges import ClosestDotJudge, CornersJudge, MazeHeuristicJudge
from grader.domains.graphs.settings import (
    ClosestDotSettings,
    CornersSettings,
    MazeHeuristicSettings,
)
from grader.domains.graphs.worlds.maze import Tour
from grader.sandbox.child.plain import plain
from reference.mazes import Maze
from reference.mistakes import heuristics
from reference.mistakes import mazes as models
from reference.programs import program

S = TypeVar("S")

_FAMILY = "mazes"
# Long enough for a bound on depth or distance to show, and for coordinates of two digits.
_LONGEST_WAY, _LONG_ROOM = 57, (11, 2, 0, None)
# Open rooms are where a distance that ignores walls is exact.
_CORNER_SHAPES = ((2, 5, 0, None), (4, 2, 0, None), (4, 3, 0, None), (3, 4, 2, None))
_FOOD_SHAPES = ((7, 1, 0, 4), (1, 5, 0, 2), (3, 3, 0, 4), (4, 2, 0, 3), (2, 4, 0, 4), (4, 3, 3, 4))
_CORNERS_MAZE = (
    ".   %     .",
    " %% % %%%  ",
    "    P   % %",
    "% %%%%% %  ",
    ".     %   .",
)
_FOOD_MAZE = (
    ". %   .%  .",
    "  % %  % % ",
    "    %P     ",
    " %%%% %%%% ",
    ".  .% %.   ",
)
# For finding the closest dot: each family's number of walls, and the family of corridors.
_WALLS, _LONG_WAYS = {"open rooms": 0, "mazes": 7}, "long ways"
# Each lies among the well-known heuristics as the bar of Berkeley's that it stands for does.
_CORNER_BARS, _FOOD_BARS = (485, 380, 270), (1080, 880, 650)


class _InMazes(Domain[S]):
    has_corners = True

    @abstractmethod
    def _case(self, family: str, rows: Rows) -> Case: ...

    def own_case(self, written: Mapping[str, Any], family: str) -> Case:
        return self._case(family, mazes.read(written, corners=self.has_corners))

    def size(self, case: Case) -> Any:
        return mazes.size(case.visible[0])

    def simpler(self, case: Case) -> Iterator[Case]:
        for rows in mazes.simpler(case.visible[0], corners=self.has_corners):
            yield self._case("example", rows)

    def probes(self, public_cases: Sequence[Case]) -> Sequence[Case]:
        return public_cases


class MazeHeuristic(_InMazes[MazeHeuristicSettings], Heuristic[MazeHeuristicSettings]):
    settings_class = MazeHeuristicSettings
    uses_stand_ins = True

    @property
    def has_corners(self) -> bool:  # type: ignore[override]
        return self.settings.problem == "CornersProblem"

    def judge(self) -> MazeHeuristicJudge:
        return MazeHeuristicJudge(MazeHeuristicConvention(self.task), self.bars)

    def _yardstick(self) -> tuple[Sequence[int], str]:
        bars = _CORNER_BARS if self.has_corners else _FOOD_BARS
        return bars, "They are counted on one maze, which is the same in the self-check."

    def public_cases(self, dice: Dice) -> list[Case]:
        if self.has_corners:
            drawn = [mazes.drawn(shape, dice) for shape in (*_CORNER_SHAPES[:2], _LONG_ROOM)]
        else:
            drawn = [mazes.drawn(shape, dice) for shape in _FOOD_SHAPES[:3]]
            drawn += [_with_a_trap_for_greed(dice), mazes.walled([f".{' ' * 11}P{' ' * 14}."])]
        return [*(self._case(_FAMILY, rows) for rows in drawn), self._for_strength()]

    def cases(self, dice: Dice) -> list[Case]:
        shapes = _CORNER_SHAPES if self.has_corners else _FOOD_SHAPES
        return [self._case(_FAMILY, mazes.drawn(shape, dice.split(shape))) for shape in shapes]

    def probes(self, public_cases: Sequence[Case]) -> Sequence[Case]:
        return [*public_cases, *self.cases(self.public_dice())]

    def _case(self, family: str, rows: Rows) -> Case:
        walk = Paths(Maze(rows), every_edge=self.has_corners)
        costs = [walk.maze.true_costs[state] for state in walk.states]
        chart = Chart(costs, [at for at, _ in walk.edges], [to for _, to in walk.edges])
        return Case(_FAMILY, (rows, walk.paths), Lookup(), (walk.atlas(rows), chart))

    def _for_strength(self) -> Case:
        rows = mazes.walled(_CORNERS_MAZE if self.has_corners else _FOOD_MAZE)
        walk = Paths(Maze(rows), every_edge=False)
        costs = walk.maze.true_costs
        needs = [n for path in walk.paths if (n := costs[walk.maze.start] - len(path)) > 0]
        del walk.paths[len(needs) :], walk.states[len(needs) :]
        chart = Chart([costs[s] for s in walk.states], needs=[*enumerate(needs)], is_varied=True)
        return Case(_FAMILY, (rows, walk.paths), Lookup(), (walk.atlas(rows), chart))

    def simpler(self, case: Case) -> Iterator[Case]:
        return iter(()) if case.expected[1].needs else super().simpler(case)

    def rules(self) -> Iterator[str]:
        yield from super().rules()
        yield "Every state of several small or long mazes is tried. Each maze counts as one call."

    def right_program(self) -> str:
        return program("mazes", role="heuristic", problem=self.settings.problem)

    def right_styles(self) -> Sequence[Model]:
        styles = {"the true cost": lambda maze, state: maze.true_costs[state]}
        if self.settings.bars is None:
            styles |= heuristics.maze_styles(corners=self.has_corners)
        return [Model(name, partial(_estimates, model)) for name, model in styles.items()]

    def mistakes(self) -> Sequence[Model]:
        return [Model(name, partial(_estimates, m)) for name, m in heuristics.maze_mistakes()]


def _with_a_trap_for_greed(dice: Dice) -> Rows:
    """A corridor in which the nearest dot leads away from the short end."""
    row = f".{' ' * dice.between(1, 2)}P.{' ' * dice.between(4, 5)}."
    return mazes.walled(dice.pick([[row], [row[::-1]], list(row)]))


def _estimates(model: heuristics.MazeEstimate, case: Case) -> Run:
    atlas: Atlas = case.expected[0]
    maze = Maze(atlas.rows)
    return Run(Outcome.RETURNED, [model(maze, state) for state in atlas.states])


class CornersProblem(_InMazes[CornersSettings]):
    settings_class = CornersSettings

    def judge(self) -> CornersJudge:
        return CornersJudge(CornersConvention(self.task))

    def stand_in(self) -> Lookup:
        return Lookup({STAND_IN: True})

    def public_cases(self, dice: Dice) -> list[Case]:
        shapes = (3, 2, 0, None), (3, 4, 2, None), _LONG_ROOM
        return [self._case(_FAMILY, mazes.drawn(shape, dice)) for shape in shapes]

    def cases(self, dice: Dice) -> list[Case]:
        shapes = (2, 3, 0, None), (4, 3, 2, None)
        return [self._case(_FAMILY, mazes.drawn(shape, dice.split(shape))) for shape in shapes]

    def _case(self, family: str, rows: Rows) -> Case:
        maze = Maze(rows)
        walk = Paths(maze, every_edge=True)
        # Out of the first corner and back, again and again, which must reach no goal.
        path, state = next(
            p for p in zip(walk.paths, walk.states, strict=True) if len(p[1][1]) == 3
        )
        out, away, _ = next(step for step in maze.successors(state) if step[1][1])
        back = next(move for move, to in maze.exits[away[0]].items() if to == state[0])
        for move in (out, back) * 4:
            path, state = path + move[0], next(s for m, s, _ in maze.successors(state) if m == move)
            if path not in walk.paths:
                walk.add(path, state)
        readings = [
            (False, ", ".join(f"{move} for 1" for move in sorted(maze.exits[cell])))
            if left
            else (True, None)
            for cell, left in walk.states
        ]
        return Case(family, (rows, walk.paths), expected=(Atlas(rows, walk.states, {}), readings))

    def right_program(self) -> str:
        return program("mazes", role="problem")

    def right_styles(self) -> Sequence[Model]:
        return [Model("a list of visited corners", partial(_readings, ""))]

    def mistakes(self) -> Sequence[Model]:
        is_seen = "goal" in self.task.points
        return [Model(name, partial(_readings, name), is_seen) for name in models.CORNERS_MISTAKES]


def _readings(slip: str, case: Case) -> Run:
    rows, paths = case.visible
    return Run(Outcome.RETURNED, plain([*Tour(models.Corners(Maze(rows), slip)).readings(paths)]))


class ClosestDot(_InMazes[ClosestDotSettings]):
    settings_class, has_corners, uses_stand_ins = ClosestDotSettings, False, True

    def judge(self) -> ClosestDotJudge:
        return ClosestDotJudge(ClosestDotConvention(self.task))

    def public_cases(self, dice: Dice) -> list[Case]:
        draw = partial(self._drawn, dice)
        corridor = self._case(_LONG_WAYS, mazes.walled([f"P{' ' * (_LONGEST_WAY - 1)}."]))
        return [*covering_cases(self.judge(), draw, [*_WALLS], 2, self.mistakes()), corridor]

    def cases(self, dice: Dice) -> list[Case]:
        each = range(RANDOM_CASES // len(_WALLS))
        corridor = self._case(_LONG_WAYS, mazes.drawn((1, dice.between(20, 30), 0, 1), dice))
        return [*(self._drawn(dice, index, name) for name in _WALLS for index in each), corridor]

    def _drawn(self, dice: Dice, index: int, family: str) -> Case:
        own = dice.split((family, index))
        width, height = own.pick([(6, 4), (4, 6), (5, 5)])
        shape = width, height, _WALLS[family], own.between(1, 4)
        return self._case(family, mazes.drawn(shape, own))

    def rules(self) -> Iterator[str]:
        yield f"The closest dot can be {_LONGEST_WAY} moves away."

    def _case(self, family: str, rows: Rows) -> Case:
        maze = Maze(rows)
        cell, dots = maze.start
        apart = {dot: maze.distance(cell, dot) for dot in sorted(dots)}
        expected = Atlas(rows, [maze.start], {}), apart, models.closest_dot(maze)
        return Case(family, (rows,), expected=expected)

    def right_program(self) -> str:
        return program("mazes", role="closest")

    def right_styles(self) -> Sequence[Model]:
        return [Model("breadth first", partial(_path, ""))]

    def mistakes(self) -> Sequence[Model]:
        return [Model(name, partial(_path, name)) for name in models.DOT_MISTAKES]


def _path(slip: str, case: Case) -> Run:
    return Run(Outcome.RETURNED, models.closest_dot(Maze(case.visible[0]), slip))
