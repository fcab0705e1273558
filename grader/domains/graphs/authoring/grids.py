"""A search of a grid: its cases."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from functools import cached_property, partial
from math import dist, inf
from typing import Any

from grader.contract.diagnostics import Shrinker
from grader.core.case import Case
from grader.core.dice import Dice
from grader.domains.graphs.authoring.boards import (
    DEPTH_FIRST,
    NO_PATH,
    START_IS_GOAL,
    BoardSearch,
)
from grader.domains.graphs.conventions.given import GridConvention
from grader.domains.graphs.settings import GridSettings
from grader.domains.graphs.worlds.boards import Cell, GridPaths
from reference.mistakes.graph_search import Search

# A grid on which a mistake shows can take this many tries to find.
_GRIDS_TRIED = 400
_LARGEST_GRID = 30
_DETOURS = "detours"


class GridSearch(BoardSearch[GridSettings]):
    settings_class, _per_family = GridSettings, 14

    @cached_property
    def _convention(self) -> GridConvention:
        return GridConvention(self.task)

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
            names.append(NO_PATH)
        if (
            settings.start_is_goal
            and self._convention.form.uses["start"]
            and len(settings.cells) == 2
        ):
            names.append(START_IS_GOAL)
        return {name: partial(self._draw, name) for name in names}

    def _draw(self, family: str, dice: Dice) -> Case:
        """On a detour, heading straight for the goal is wrong, and so is going deep."""
        fooled = [Search("greedy")]
        fooled += [] if self.settings.algorithm == "a_star" else [DEPTH_FIRST]
        tries = 0
        while True:
            tries += 1
            rows, start, goal = self._random(family, dice)
            grid = GridPaths(rows, start, goal, diagonal=self._diagonal)
            if family == _DETOURS and tries < _GRIDS_TRIED and not self._misleads(grid, fooled):
                continue
            case = self.case_if_fair(family, rows, start, goal)
            if case and (case.expected.best == inf) == (family == NO_PATH):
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
        goal = start if family == START_IS_GOAL else max(others[:4], key=partial(dist, start))
        if self._goes_between_corners:
            start, goal = cells[0], cells[-1]
        share = {"few walls": 0.1, NO_PATH: 0.45}.get(family, 0.28)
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
