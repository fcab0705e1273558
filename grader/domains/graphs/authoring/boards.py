"""Searches of a grid and of the 8-puzzle: their cases, models and rules."""

from __future__ import annotations

import ast
from abc import abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, cached_property, partial
from math import dist, inf
from typing import Any, TypeVar

from grader.contract.diagnostics import Shrinker
from grader.contract.kind import Kind
from grader.contract.models import Model, Models
from grader.core.case import Case, Outcome, Run
from grader.core.dice import Dice
from grader.domains.graphs.conventions.given import GridConvention, SlidingConvention
from grader.domains.graphs.search.boards import BoardAssessment, BoardJudge, Expected
from grader.domains.graphs.search.mistakes import STATED_MISTAKES
from grader.domains.graphs.settings import GridSettings, SlidingSettings, WholeSettings
from grader.domains.graphs.worlds.boards import Cell, GridPaths, PuzzlePaths, Tiles, tiles_of
from reference import graph_search
from reference.mistakes.graph_search import Search

S = TypeVar("S", bound=WholeSettings)
Board = GridPaths | PuzzlePaths

_PUBLIC_PER_FAMILY = 3
# A model is taken to run out of time after this many expansions.
_MOST_EXPANSIONS = 2500
# A grid or a board on which a mistake shows can take this many tries to find.
_GRIDS_TRIED, _BOARDS_TRIED = 400, 30
_DEPTH_FIRST = Search("depth_first", closing="met")
_LARGEST_GRID = 30
_START_IS_GOAL, _NO_PATH, _DETOURS = "start is the goal", "no path", "detours"


class _Problem:
    """A board, as the reference's searches take it. An action is the state that it leads to."""

    def __init__(self, board: Board, counts_steps: bool, most_expansions: float = inf) -> None:
        self.start, (self._goal,), self._board = board.start, board.goals, board
        self._counts_steps, self._left = counts_steps, most_expansions

    def is_goal(self, state: Any) -> bool:
        return bool(state == self._goal)

    def successors(self, state: Any) -> list[tuple[Any, Any, float]]:
        self._left -= 1
        if self._left < 0:
            raise TimeoutError
        steps = self._board.successors(state).items()
        return [(to, to, 1 if self._counts_steps else cost) for to, cost in steps]

    def heuristic(self, state: Any) -> float:
        if isinstance(self._board, PuzzlePaths):
            places = ((state.index(tile), self._goal.index(tile)) for tile in range(1, 9))
            return float(sum(abs(a // 3 - b // 3) + abs(a % 3 - b % 3) for a, b in places))
        rows, columns = (abs(a - b) for a, b in zip(state, self._goal, strict=True))
        return float(max(rows, columns) if self._board.diagonal else rows + columns)


class _BoardSearch(Kind[S]):
    takes_call = True

    @abstractmethod
    def _families(self) -> Mapping[str, Callable[[Dice], Case]]: ...

    @property
    @abstractmethod
    def _per_family(self) -> int: ...

    def problems(self) -> Iterator[str]:
        settings, points, returns = self.settings, self.task.points, set(self.settings.returns)
        if returns not in ({"path"}, {"path", "cost"}, {"cost"}, {"order"}):
            yield '`returns` lists "path", "cost" or both, or else "order" alone'
        if ("cost" in points) != settings.is_optimal:
            yield "`cost` has points just if the `algorithm` finds the best path; change one"
        if returns == {"cost"} and "path" in points:
            yield 'remove the points for `path`, or add "path" to `returns`'
        for key in ("met_again", "early_goal_test", "consistent"):
            if getattr(settings, key) != getattr(type(settings), key):
                yield f"remove `{key}`, as only the answer of this search is seen"

    def _expected(self, board: Board) -> Expected:
        problem = _Problem(board, self.settings.counts_steps)
        if (steps := graph_search.a_star(problem, problem.heuristic)) is None:
            return Expected(board, inf, [])
        path = [board.start, *steps]
        return Expected(
            board, len(steps) if self.settings.counts_steps else board.cost_of(path) or 0, path
        )

    def _misleads(self, board: Board, searches: Sequence[Search]) -> bool:
        """Whether each of these finds a path that is not the best."""
        problem = _Problem(board, self.settings.counts_steps)
        least, best = problem.heuristic(board.start), None
        for search in searches:
            path = [board.start, *(search(problem, problem.heuristic) or ())]
            cost = len(path) - 1 if self.settings.counts_steps else board.cost_of(path) or 0
            if cost <= least or cost <= (best := best or self._expected(board).best):
                return False
        return True

    def _drawn(self, dice: Dice, count: int) -> list[Case]:
        return [
            draw(dice.split((family, number)))
            for family, draw in self._families().items()
            for number in range(1 if family == _START_IS_GOAL else count)
        ]

    def cases(self, dice: Dice) -> list[Case]:
        return self._drawn(dice, self.settings.random_cases or self._per_family)

    def sample_cases(self, dice: Dice) -> list[Case]:
        return self._drawn(dice, self.settings.random_cases or self._per_family // 2 + 1)

    def public_cases(self, dice: Dice) -> list[Case]:
        return self._drawn(dice, min(_PUBLIC_PER_FAMILY, self.settings.random_cases or 99))

    def models(self) -> _Models:
        return _Models(self.task)  # type: ignore[arg-type]

    def rules(self) -> Iterator[str]:
        if _NO_PATH in self._families():
            yield "There may be no path. Then give `None`, -1 or infinity, or say so in words."
        if _START_IS_GOAL in self._families():
            yield "The start may be the goal."
        if "cost" in self.task.points and "path" in self.settings.returns:
            yield "`cost`: no path is shorter than yours."


class _Models(Models[WholeSettings]):
    def right(self) -> Sequence[Model]:
        algorithm = "a_star" if self.settings.is_optimal else "greedy"
        styles = {"ties to the oldest": "oldest", "ties to the newest": "newest"}
        return [Model(n, partial(self._run, Search(algorithm, ties))) for n, ties in styles.items()]

    def wrong(self) -> Sequence[Model]:
        settings, searches = self.settings, {}
        if "path" in settings.returns:
            searches["path-reversed"] = Search("a_star", mistakes=frozenset(["path-reversed"]))
        if settings.algorithm == "a_star":
            searches["g-ignored"] = Search("greedy")
        elif settings.is_optimal:
            searches["stack-for-queue"] = _DEPTH_FIRST
        return [Model(name, partial(self._run, search)) for name, search in searches.items()]

    def _run(self, search: Search, case: Case) -> Run:
        board, settings = case.expected.board, self.settings
        problem = _Problem(board, settings.counts_steps, _MOST_EXPANSIONS)
        try:
            steps = search(problem, problem.heuristic)
        except TimeoutError:
            return Run(Outcome.TIMEOUT)
        if steps is None:
            return Run(Outcome.RETURNED, [None, [], None])
        way = -1 if search.mistakes else 1
        path = [board.start, *steps[::way]]
        cost = len(steps) if settings.counts_steps else board.cost_of(path)
        states = list(map(list, path[::way])) if tuple(settings.returns) != ("cost",) else None
        return Run(Outcome.RETURNED, [states, [cost], None])


class GridSearch(_BoardSearch[GridSettings]):
    settings_class, _per_family = GridSettings, 14

    @cached_property
    def _convention(self) -> GridConvention:
        return GridConvention(self.task)

    def judge(self) -> BoardJudge:
        return BoardJudge(self._convention, BoardAssessment, STATED_MISTAKES)

    def problems(self) -> Iterator[str]:
        yield from super().problems()
        cells, uses = self.settings.cells, self._convention.form.uses
        if len(cells) not in (2, 4) or len(set(cells)) < len(cells):
            yield "`cells` has the marks of an open cell and a wall, then perhaps of start and goal"
        if not uses["grid"]:
            yield 'add "grid" to `arguments` or `globals`'
        if bool(uses["start"]) != bool(uses["goal"]):
            yield 'pass both "start" and "goal", or neither'
        if not 1 <= self.settings.diagonal_cost <= 2:
            yield "`diagonal_cost` must lie between 1 and 2"

    @property
    def _goes_between_corners(self) -> bool:
        return not self._convention.form.uses["start"] and len(self.settings.cells) == 2

    def _families(self) -> Mapping[str, Callable[[Dice], Case]]:
        settings, names = self.settings, ["few walls", "many walls"]
        if settings.is_optimal:
            names.append(_DETOURS)
        if settings.no_path:
            names.append(_NO_PATH)
        if (
            settings.start_is_goal
            and self._convention.form.uses["start"]
            and len(settings.cells) == 2
        ):
            names.append(_START_IS_GOAL)
        return {name: partial(self._draw, name) for name in names}

    def _draw(self, family: str, dice: Dice) -> Case:
        """On a detour, heading straight for the goal is wrong, and so is going deep."""
        fooled = [Search("greedy")]
        fooled += [] if self.settings.algorithm == "a_star" else [_DEPTH_FIRST]
        tries = 0
        while True:
            tries += 1
            rows, start, goal = self._random(family, dice)
            grid = GridPaths(rows, start, goal, diagonal=self._diagonal)
            if family == _DETOURS and tries < _GRIDS_TRIED and not self._misleads(grid, fooled):
                continue
            case = self.case_if_fair(family, rows, start, goal)
            if case and (case.expected.best == inf) == (family == _NO_PATH):
                return case

    @property
    def _diagonal(self) -> float:
        return self.settings.diagonal_cost if self.settings.neighbours == 8 else 0

    def _random(self, family: str, dice: Dice) -> tuple[list[str], Cell, Cell]:
        least, most = (6, 7) if family == _DETOURS else (3, 6)
        height = dice.between(least, most)
        width = height if self.settings.square else dice.between(least, most)
        cells = [(row, column) for row in range(height) for column in range(width)]
        start, *others = dice.shuffled(cells)
        goal = start if family == _START_IS_GOAL else max(others[:4], key=partial(dist, start))
        if self._goes_between_corners:
            start, goal = cells[0], cells[-1]
        share = {"few walls": 0.1, _NO_PATH: 0.45}.get(family, 0.28)
        walls = {cell for cell in cells if dice.chance(share)} - {start, goal}
        rows = ["".join(".#"[(r, c) in walls] for c in range(width)) for r in range(height)]
        return rows, start, goal

    def case_if_fair(self, family: str, rows: list[str], start: Cell, goal: Cell) -> Case | None:
        """None if the best path depends on whether a step may cut the corner of a wall."""
        settings, diagonal = self.settings, self._diagonal
        grid = GridPaths(rows, start, goal, settings.with_start, diagonal)
        expected = self._expected(grid)
        if (
            diagonal
            and self._expected(_WholeCorners(rows, start, goal, True, diagonal)).best
            != expected.best
        ):
            return None
        if expected.best == inf and not settings.no_path:
            return None
        return Case(family, self._convention.visible(grid), expected=expected)

    def own_case(self, written: Mapping[str, Any], family: str) -> Case:
        match dict(written):
            case {"grid": [str(), *_] as rows, "start": [int(a), int(b)], "goal": [int(c), int(d)]}:
                grid = GridPaths(rows, (a, b), (c, d))
                is_rectangle = all(type(r) is str and len(r) == len(rows[0]) for r in rows)
                if (
                    is_rectangle
                    and len(rows) <= _LARGEST_GRID
                    and grid.is_open(a, b)
                    and grid.is_open(c, d)
                ):
                    if case := self.case_if_fair(family, list(rows), (a, b), (c, d)):
                        return case
                    raise ValueError("the grid needs a best path that cuts no corner of a wall")
        raise ValueError(
            "give `grid` as rows of . and #, and `start` and `goal` as open cells, [row, column]"
        )

    def shrinker(self) -> Shrinker[Case]:
        return _GridShrinker(self)


class _WholeCorners(GridPaths):
    def successors(self, state: Cell) -> Mapping[Cell, float]:
        row, column = state
        steps = super().successors(state).items()
        return {
            to: c for to, c in steps if self.is_open(row, to[1]) and self.is_open(to[0], column)
        }


class _GridShrinker(Shrinker[Case]):
    def __init__(self, kind: GridSearch) -> None:
        self._kind = kind

    def size(self, case: Case) -> Any:
        signs = "".join(case.expected.board.rows)
        return len(signs), signs.count("#")

    def simpler(self, case: Case) -> Iterator[Case]:
        grid = case.expected.board
        rows, ends = grid.rows, [grid.start, *grid.goals]
        lines = [
            [at for at in range(count) if at not in {end[axis] for end in ends}]
            for axis, count in enumerate((len(rows), len(rows[0])))
        ]
        cuts = [(row, column) for row in lines[0] for column in lines[1]]
        if not self._kind.settings.square:
            cuts = [*((row, 99) for row in lines[0]), *((99, column) for column in lines[1])]
        smaller: list[Any] = [
            (
                [line[:column] + line[column + 1 :] for at, line in enumerate(rows) if at != row],
                *((r - (r > row), c - (c > column)) for r, c in ends),
            )
            for row, column in cuts
        ]
        for r, line in enumerate(rows):
            opened = (f"{line[:c]}.{line[c + 1 :]}" for c, sign in enumerate(line) if sign == "#")
            smaller += [([*rows[:r], each, *rows[r + 1 :]], *ends) for each in opened]
        return filter(None, (self._kind.case_if_fair("example", *each) for each in smaller))


@cache
def _by_distance(goal: Tiles, most: int) -> list[list[Tiles]]:
    """The boards that need each number of moves."""
    puzzle, layers = PuzzlePaths(goal, goal), [[goal]]
    for _ in range(most):
        after = {board for each in layers[-1] for board in puzzle.successors(each)}
        layers.append(sorted(after.difference(*layers[-2:])))
    return layers


class PuzzleSearch(_BoardSearch[SlidingSettings]):
    settings_class, _per_family = SlidingSettings, 4

    @cached_property
    def _convention(self) -> SlidingConvention:
        return SlidingConvention(self.task)

    @cached_property
    def _goal(self) -> Tiles:
        """Empty if the key holds no board."""
        try:
            return tiles_of(ast.literal_eval(self.settings.goal.strip())) or ()
        except (SyntaxError, ValueError, TypeError):
            return ()

    def judge(self) -> BoardJudge:
        return BoardJudge(self._convention, BoardAssessment, STATED_MISTAKES)

    def problems(self) -> Iterator[str]:
        yield from super().problems()
        if not self._goal:
            yield '`goal` is a board in Python, such as "[[1, 2, 3], [4, 5, 6], [7, 8, 0]]"'
        if not self._convention.form.uses["start"]:
            yield 'add "start" to `arguments`, `globals` or `input`'

    def _families(self) -> Mapping[str, Callable[[Dice], Case]]:
        most = self.settings.moves
        ranges = {
            "a few moves": (1, 3),
            "more moves": (3, most - 1),
            "the most moves": (most, most),
        }
        if self.settings.start_is_goal:
            ranges[_START_IS_GOAL] = 0, 0
        return {name: partial(self._draw, name, *each) for name, each in ranges.items()}

    def _draw(self, family: str, least: int, most: int, dice: Dice) -> Case:
        """Of the boards that need the most moves, it prefers one that misleads a greedy search."""
        boards = _by_distance(self._goal, self.settings.moves)[dice.between(least, most)]
        is_wanted = least == self.settings.moves and self.settings.algorithm == "a_star"
        tried = [dice.pick(boards) for _ in range(_BOARDS_TRIED)]
        puzzles = (PuzzlePaths(board, self._goal) for board in (tried if is_wanted else ()))
        misleading = (each.start for each in puzzles if self._misleads(each, [Search("greedy")]))
        return self.case(family, next(misleading, tried[0]))

    def case(self, family: str, start: Tiles) -> Case:
        board = PuzzlePaths(start, self._goal, self.settings.with_start)
        return Case(family, self._convention.visible(start), expected=self._expected(board))

    def models(self) -> _Models:
        return _PuzzleModels(self.task)  # type: ignore[arg-type]

    def own_case(self, written: Mapping[str, Any], family: str) -> Case:
        start = tiles_of(written.get("board"))
        layers = _by_distance(self._goal, self.settings.moves)
        if (
            start is None
            or written.keys() != {"board"}
            or not any(start in each for each in layers)
        ):
            raise ValueError("give `board` as nine numbers, which need no more than `moves` moves")
        return self.case(family, start)

    def shrinker(self) -> Shrinker[Case]:
        return _PuzzleShrinker(self)


class _PuzzleModels(_Models):
    def wrong(self) -> Sequence[Model]:
        """Greedy search solves boards that need few moves as well as any."""
        is_misled = getattr(self.settings, "moves", 0) >= 10
        return [replace(m, usual=is_misled or m.name != "g-ignored") for m in super().wrong()]


class _PuzzleShrinker(Shrinker[Case]):
    def __init__(self, kind: PuzzleSearch) -> None:
        self._kind = kind

    def size(self, case: Case) -> Any:
        return case.expected.best

    def simpler(self, case: Case) -> Iterator[Case]:
        """The boards along its best path."""
        return (self._kind.case("example", board) for board in case.expected.path[-2:0:-1])
