"""The verdict on a Sudoku: any full grid that keeps the rules and the given digits is right."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property, partial
from itertools import combinations
from typing import Any

from grader.contract.convention import Source
from grader.contract.judge import Assessment, Behaviour, Judge, Mistake
from grader.core.case import Case
from grader.core.results import Finding, Picture
from grader.core.scoring import RareFaults, Verdict, mark_for
from grader.domains.csp.sudoku import SudokuConvention, rows_of
from grader.figures.model import Figure, Grid, Highlight

# What is expected is one solution, or None.
SudokuCase = Case[Sequence[int], Sequence[int] | None]

# By kind of unit: Python for the unit in which a cell lies.
_UNITS = {"row": "at // 9", "column": "at % 9", "box": "(at // 27, at % 9 // 3)"}
_PAIRS = {
    "row": [(a, b) for a, b in combinations(range(81), 2) if a // 9 == b // 9],
    "column": [(a, b) for a, b in combinations(range(81), 2) if a % 9 == b % 9],
    "box": [
        (a, b)
        for a, b in combinations(range(81), 2)
        if (a // 27, a % 9 // 3) == (b // 27, b % 9 // 3)
    ],
}


class SudokuAssessment(Assessment[SudokuConvention, SudokuCase]):
    @cached_property
    def cells(self) -> list[int] | None:
        """None for no solution. Code may say that by giving the puzzle back as it was."""
        answer = self.run.answer
        is_grid = type(answer) is list and len(answer) == 81 and all(c in range(10) for c in answer)
        return answer if is_grid and answer != list(self.case.visible) else None

    @cached_property
    def flaws(self) -> dict[str, Sequence[int]]:
        """Each way in which the grid is wrong, with the first cells that show it."""
        if (cells := self.cells) is None:
            return {"missed": ()} if self.case.expected else {}
        given = self.case.visible
        found: dict[str, Sequence[int]] = {
            "changed": [at for at in range(81) if given[at] not in (0, cells[at])][:1],
            "empty": [at for at in range(81) if not cells[at]][:1],
        }
        for unit, pairs in _PAIRS.items():
            found[unit] = next(((a, b) for a, b in pairs if cells[a] == cells[b] != 0), ())
        return {flaw: places for flaw, places in found.items() if places}

    def marks(self) -> Verdict:
        return Verdict({"answer": mark_for(next(iter(self.flaws), ""))})

    def finding(self, criterion: str) -> Finding:
        subject, (flaw, places) = f"`{self.task.subject}`", next(iter(self.flaws.items()))
        if flaw == "missed":
            return Finding(f"{subject} gave no solution, but there is one.")
        where = " and ".join(str(divmod(at, 9)) for at in places)
        problem = {"changed": "changed a digit that was given", "empty": "left a cell empty"}
        evidence = [f"See {where}, as (row, column) from 0."]
        if not self.case.expected:
            evidence.append("This puzzle has no solution.")
        return Finding(
            f"{subject} {problem.get(flaw, f'put one digit twice into a {flaw}')}.", tuple(evidence)
        )

    def picture(self) -> Picture | None:
        parts = [_drawn(self.case.visible, "The puzzle")]
        if self.cells:
            places = [divmod(at, 9) for at in next(iter(self.flaws.values()), ())]
            parts.append(
                _drawn(self.cells, "Your answer")._replace(highlights=[Highlight("ring", places)])
            )
        elif self.case.expected:
            parts.append(_drawn(self.case.expected, "A solution"))
        return Figure("The Sudoku", parts).as_picture()

    def snippet(self, criterion: str) -> Source:
        source, given = self.convention.call_source(self.case), list(self.case.visible)
        if not self.case.expected:
            return source._replace(checks=[f'answer in (None, {given}), "there is no solution"'])
        kept = f"all(digit in (0, cell) for digit, cell in zip({given}, answer))"
        checks = [
            'answer and all(answer), "the grid is not full"',
            f'{kept}, "a given digit changed"',
        ]
        for unit, place in _UNITS.items():
            distinct = f"len({{({place}, cell) for at, cell in enumerate(answer)}}) == 81"
            checks.append(f'{distinct}, "a {unit} has a digit twice"')
        return source._replace(checks=checks)

    def behaviour(self) -> Behaviour:
        return {"answer": (tuple(self.flaws), tuple(self.cells or ()) if self.flaws else ())}


def _drawn(cells: Sequence[int], title: str) -> Grid:
    rows = [[str(cell or "") for cell in row] for row in rows_of(cells)]
    return Grid(rows, title, numbered="both", cell_size=28)


def _only_breaks(unit: str, runs: Sequence[SudokuAssessment]) -> bool:
    wrong = [each for each in runs if each.failed]
    return bool(wrong) and all(each.run.returned and list(each.flaws) == [unit] for each in wrong)


MISTAKES = (
    *(
        Mistake(
            f"{unit}-not-checked",
            f"A {unit} is not fully checked",
            f"Your grids keep every rule but that a {unit} has each digit once.",
            f"Which cells do you compare with for the {unit}? List them for the cell (4, 7).",
            partial(_only_breaks, unit),
        )
        for unit in _UNITS
    ),
    Mistake(
        "assignment-not-undone",
        "A digit is not taken back",
        "A cell keeps its last digit after the search has backed up past it.",
        "When every digit has failed in a cell, what does the caller find in that cell?",
    ),
)


class SudokuJudge(Judge[SudokuConvention]):
    default_scoring = RareFaults()

    def describe(self, case: SudokuCase) -> dict[str, Any]:
        return {"grid": ["".join(str(c or ".") for c in row) for row in rows_of(case.visible)]}

    def is_constant(self, assessments: Sequence[SudokuAssessment]) -> bool:
        return len({repr(each.cells) for each in assessments}) == 1
