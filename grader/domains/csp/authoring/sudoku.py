"""A Sudoku task's cases, models and rules."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache, partial
from itertools import count, islice
from typing import Any

from grader.contract.kind import Folder, Kind, Materials
from grader.contract.models import Model, Models
from grader.core.case import Case, Outcome, Run
from grader.core.dice import Dice
from grader.domains.csp.settings import SudokuSettings
from grader.domains.csp.sudoku import SudokuConvention
from grader.domains.csp.sudoku_judge import MISTAKES, SudokuAssessment, SudokuJudge
from reference.sudoku import UNITS, Search

_FEW, _MANY, _NONE = "few empty cells", "many empty cells", "no solution"
_CPU_SECONDS = 5.0
# Backtracking by rows, from either end, finishes every puzzle within this many steps.
_MOST_STEPS = 1500
_TRIES = 20


@cache
def _searches() -> dict[str, Search]:
    """The right one has no name."""
    wrong = {f"{unit}-not-checked": Search(unchecked=unit) for unit in UNITS}
    return {
        "": Search(most_steps=_MOST_STEPS),
        **wrong,
        "assignment-not-undone": Search(undo=False),
    }


def _run(name: str, case: Case) -> Run:
    try:
        return Run(Outcome.RETURNED, next(_searches()[name].solutions(case.visible), None))
    except TimeoutError:
        return Run(Outcome.TIMEOUT)


def _full_grid(dice: Dice) -> list[int]:
    """A regular pattern, with its digits, bands, stacks and their lines in another order."""

    def lines() -> list[int]:
        return [3 * band + at for band in dice.shuffled(range(3)) for at in dice.shuffled(range(3))]

    digits, rows, columns = dice.shuffled(range(1, 10)), lines(), lines()
    return [digits[(3 * row + row // 3 + column) % 9] for row in rows for column in columns]


def _with_a_wrong_digit(cells: list[int], solution: Sequence[int], dice: Dice) -> list[int]:
    """The digit clashes with no other that is given, so only a search shows that it is wrong."""
    for at in dice.shuffled([at for at in range(81) if not cells[at]]):
        peers = (peer for units in UNITS.values() for unit in units if at in unit for peer in unit)
        if free := set(range(1, 10)) - {solution[at], *(cells[peer] for peer in peers)}:
            return [*cells[:at], min(free), *cells[at + 1 :]]
    return cells


class Sudoku(Kind[SudokuSettings]):
    settings_class, takes_call = SudokuSettings, True

    def judge(self) -> SudokuJudge:
        return SudokuJudge(SudokuConvention(self.task), SudokuAssessment, MISTAKES)

    def problems(self) -> Iterator[str]:
        if not self.judge().convention.form.uses.keys() & {"grid", "text"}:
            yield 'add "grid" or "text" to `arguments`, `globals` or `input`'

    def gather(self, folder: Folder) -> Materials:
        return Materials(cpu_seconds=_CPU_SECONDS)

    def cases(self, dice: Dice) -> list[Case]:
        return self._cases(dice, self.settings.cases)

    def public_cases(self, dice: Dice) -> list[Case]:
        return self._cases(dice, min(6, self.settings.cases))

    def _cases(self, dice: Dice, total: int) -> list[Case]:
        families = [_FEW, _MANY, _NONE if self.settings.no_solution else _MANY]
        return [self._draw(families[at % 3], dice.split(at)) for at in range(total)]

    def _draw(self, family: str, dice: Dice) -> Case:
        """With many empty cells, it prefers a puzzle on which every known mistake shows."""
        judge, wrong = self.judge(), self.models().wrong() if family == _MANY else ()
        drawn = filter(None, (self._if_fair(family, self._puzzle(family, dice)) for _ in count()))
        telling = (
            case
            for case in islice(drawn, _TRIES)
            if all(judge.assess(case, model.run(case)).failed for model in wrong)
        )
        return next(telling, None) or next(drawn)

    def _puzzle(self, family: str, dice: Dice) -> list[int]:
        solution, most = _full_grid(dice), self.settings.blanks
        blanks = dice.between(4, most // 2) if family == _FEW else dice.between(most - 4, most)
        empty = set(dice.shuffled(range(81))[:blanks])
        cells = [0 if at in empty else digit for at, digit in enumerate(solution)]
        return _with_a_wrong_digit(cells, solution, dice) if family == _NONE else cells

    def _if_fair(self, family: str, cells: list[int]) -> Case | None:
        """A puzzle has one solution or none, so that code which only infers is not misled."""
        search = _searches()[""]
        with suppress(TimeoutError):
            found = list(islice(search.solutions(cells), 2))
            next(search.solutions(cells, backwards=True), None)
            if len(found) == (family != _NONE):
                return Case(family, tuple(cells), expected=next(iter(found), None))
        return None

    def own_case(self, written: Mapping[str, Any], family: str) -> Case:
        text = "".join(map(str, written.get("grid", ())))
        if written.keys() != {"grid"} or len(text) != 81 or set(text) - set(".0123456789"):
            raise ValueError('give `grid` as nine rows such as "53..7....", and no other key')
        cells = tuple(int(sign.replace(".", "0")) for sign in text)
        digits = (
            [cells[at] for at in unit if cells[at]] for each in UNITS.values() for unit in each
        )
        if all(cells) or any(len(set(each)) < len(each) for each in digits):
            raise ValueError("the grid needs an empty cell, and its digits may not clash")
        try:
            solution = next(Search(most_steps=200_000).solutions(cells), None)
        except TimeoutError:
            raise ValueError("plain backtracking is too slow for it; give more digits") from None
        if solution is None and not self.settings.no_solution:
            raise ValueError("it has no solution; change it, or set `no_solution = true`")
        return Case(family, cells, expected=solution)

    def models(self) -> SudokuModels:
        return SudokuModels(self.task)

    def rules(self) -> Iterator[str]:
        yield (
            "The answer is the full grid, with the given digits in place and each digit once in "
            f"every row, column and box. Up to {self.settings.blanks} cells are empty."
        )
        if self.settings.no_solution:
            yield "A puzzle may have no solution, though its digits do not clash. Then give none."


class SudokuModels(Models[SudokuSettings]):
    def right(self) -> Sequence[Model]:
        return [Model("backtracking", lambda case: Run(Outcome.RETURNED, case.expected))]

    def wrong(self) -> Sequence[Model]:
        return [Model(name, partial(_run, name)) for name in _searches() if name]
