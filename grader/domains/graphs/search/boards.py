"""The verdict on a path through a grid or the 8-puzzle. Only the answer is seen."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from math import inf
from typing import Any, NamedTuple

from grader.contract.convention import Source
from grader.contract.judge import Assessment, Behaviour, Judge
from grader.core.case import Case
from grader.core.results import Finding, Picture
from grader.core.scoring import PASS, RareFaults, Verdict, mark_for
from grader.domains.graphs import puzzle
from grader.domains.graphs.conventions.given import WholeConvention
from grader.domains.graphs.search.stated import (
    PROBLEMS,
    Stated,
    check_of,
    explanations,
    walk_fault,
)
from grader.domains.graphs.worlds.boards import GridPaths, PuzzlePaths, tiles_of
from grader.figures.model import Cell, Figure, Grid, Highlight

# A path with diagonal steps is the best within this, as code has its own value for √2.
_SLACK = 1e-3


class Expected(NamedTuple):
    """`best` is in steps where the search counts those, and inf if there is no `path`."""

    board: GridPaths | PuzzlePaths
    best: float
    path: Sequence[Any]


class BoardAssessment(Assessment[WholeConvention[Any], Case[str, Expected]]):
    @cached_property
    def stated(self) -> Stated:
        stated = Stated.of(self.run.answer)
        states = [self._state(each) for each in stated.states or ()]
        return stated._replace(states=states if states and None not in states else None)

    def _state(self, plain: Any) -> Any:
        if isinstance(self.case.expected.board, PuzzlePaths):
            return tiles_of(plain)
        is_cell = type(plain) is list and list(map(type, plain)) == [int, int]
        return tuple(plain) if is_cell else None

    def _is_step(self, state: Any, after: Any) -> bool:
        return after in self.case.expected.board.successors(state)

    @property
    def _cost(self) -> float:
        states = self.stated.states
        if states and self.task.settings.counts_steps:
            return len(states) - 1
        return self.case.expected.board.cost_of(states) or 0

    @cached_property
    def _faults(self) -> dict[str, str]:
        settings, (board, best, _), stated = self.task.settings, self.case.expected, self.stated
        if tuple(settings.returns) == ("cost",):
            return {"cost": stated.cost_fault(best)}
        if best == inf:
            return dict.fromkeys(("path", "cost"), "no path" if stated.states else "")
        if fault := walk_fault(stated.states, board.start, board.goals, self._is_step):
            return dict.fromkeys(("path", "cost"), fault)
        fault = "costlier" if settings.is_optimal and self._cost > best + _SLACK else ""
        if not fault and "cost" in settings.returns and not stated.has_number(self._cost):
            fault = "misreported"
        return {"path": "", "cost": fault} if settings.is_optimal else {"path": fault}

    def marks_at_risk(self) -> Verdict:
        """Any search is cheapest where there is no path, or where the start is the goal."""
        points, is_trivial = self.task.points, self.case.expected.best in (0, inf)
        return Verdict(dict.fromkeys(["path"] if is_trivial and "path" in points else points, PASS))

    def marks(self) -> Verdict:
        return Verdict({name: mark_for(self._faults[name]) for name in self.marks_at_risk().marks})

    def _written(self, state: Any) -> Any:
        return state[::-1] if getattr(self.task.settings, "column_first", False) else state

    def finding(self, criterion: str) -> Finding:
        board, best, _ = self.case.expected
        fault, states = self._faults[criterion], self.stated.states or []
        steps = (tuple(map(self._written, s)) for s in pairwise(states) if not self._is_step(*s))
        stated = self.stated._replace(states=list(map(self._written, states)) or None)
        why = explanations(stated, self._cost, best, next(steps, None))
        start, goal = map(self._written, (board.start, *board.goals))
        evidence = f"The start is {start}, and the goal {goal}.", *why.get(fault, why[""])
        return Finding(f"`{self.task.subject}` {PROBLEMS[fault]}.", evidence)

    def picture(self) -> Picture | None:
        board, _, path = self.case.expected
        if isinstance(board, PuzzlePaths):
            return puzzle.picture_of(path, solved=True)
        theirs = self.stated.states or []
        parts = [_drawn(board, theirs, "Your path")] if theirs else []
        parts.append(_drawn(board, path, "A best path" if path else "There is no path"))
        return Figure("The grid", parts, ["S is the start, and G the goal."]).as_picture()

    def snippet(self, criterion: str) -> Source:
        source = self.convention.call_source(self.case)
        if not self.run.returned:
            return source
        check = check_of(self._faults[criterion], self.task.settings, self.case.expected.best)
        return source._replace(checks=[check])

    def behaviour(self) -> Behaviour:
        cost = self._cost if self.stated.states else tuple(self.stated.numbers[:1])
        return {c: self._faults[c] and (self._faults[c], cost) for c in self.task.points}


def _drawn(grid: GridPaths, path: Sequence[Any], title: str) -> Grid:
    height, width = len(grid.rows), len(grid.rows[0])
    inside = [(row, column) for row, column in path if 0 <= row < height and 0 <= column < width]
    signs = {cell: Cell("+") for cell in inside if grid.is_open(*cell)}
    signs |= {
        grid.start: Cell("S", "hollow", "S"),
        next(iter(grid.goals)): Cell("G", "hollow", "G"),
    }
    rows = [
        [
            Cell("#", "wall") if sign == "#" else signs.get((r, c), Cell("."))
            for c, sign in enumerate(row)
        ]
        for r, row in enumerate(grid.rows)
    ]
    return Grid(rows, title, [Highlight("path", inside)], numbered="both", cell_size=32)


class BoardJudge(Judge[WholeConvention[Any]]):
    default_scoring = RareFaults()

    def describe(self, case: Case[str, Expected]) -> dict[str, Any]:
        board = case.expected.board
        if isinstance(board, PuzzlePaths):
            return {"board": list(board.start)}
        return {"grid": board.rows, "start": list(board.start), "goal": list(*board.goals)}

    def is_constant(self, assessments: Sequence[BoardAssessment]) -> bool:
        return len({repr(each.run.answer) for each in assessments}) == 1
