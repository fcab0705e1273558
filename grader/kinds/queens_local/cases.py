"""Making large boards with scattered fixed queens, each shown to have a solution."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Annotated, Any

from pydantic import Field

from grader.assignment.settings import TaskSettings
from grader.dice import Dice
from grader.kinds.maker import Maker, Model
from grader.kinds.queens.cases import scatter
from grader.kinds.queens.judge import Expected
from grader.kinds.queens_local.judge import GIVE_UPS_PER_SIZE, SMALLEST_GRADED, LocalSearchJudge
from grader.suite import Case, Outcome, Run
from grader.text import listing
from reference.min_conflicts import min_conflicts

FIXED_QUEENS = 6
_STEPS = 2000
_EXAMPLE_SIZES = (10, 12, 14, 16, 18, 20, 22, 24, 26, 28)


class LocalSearchSettings(TaskSettings):
    criteria = ("board",)

    sizes: list[Annotated[int, Field(ge=SMALLEST_GRADED, le=2000)]] = Field(
        default=[100, 150, 200], min_length=1
    )
    boards_per_size: int = Field(4, ge=GIVE_UPS_PER_SIZE + 2, le=50)


def _case(n: int, queens_fixed: int, dice: Dice) -> Case:
    while True:
        fixed = tuple(scatter(dice, n, dice.shuffled(range(n))[:queens_fixed]))
        board, solved = min_conflicts(n, fixed, dice.pick, _STEPS)
        if solved:
            return Case(f"n = {n}", (n, fixed), expected=Expected(1, board))


class LocalSearchMaker(Maker):
    settings = LocalSearchSettings

    def judge(self) -> LocalSearchJudge:
        return LocalSearchJudge(self.task)

    def cases(self, dice: Dice) -> list[Case]:
        return [
            _case(n, FIXED_QUEENS, dice.split((n, index)))
            for n in self.task.options["sizes"]
            for index in range(self.task.options["boards_per_size"])
        ]

    def probes(self, public_cases: Sequence[Case]) -> Sequence[Case]:
        return [_case(n, 1, Dice("example").split(n)) for n in _EXAMPLE_SIZES]

    def size(self, case: Case) -> Any:
        return case.visible

    def rules(self) -> Sequence[str]:
        options = self.task.options
        return [
            f"There are {options['boards_per_size']} boards of each size, "
            f"{listing([str(n) for n in options['sizes']])}. Each has {FIXED_QUEENS} queens fixed "
            "in scattered rows, as `(row, column)` pairs counted from 0, and each has a solution.",
            "Return a full board that keeps the fixed queens and has no attacks.",
            f"You may give up and return `None` on {GIVE_UPS_PER_SIZE} board of each size. A board "
            "with an attack on it is always wrong.",
            "`random` and NumPy are seeded for you, differently for each board.",
        ]

    def right_styles(self) -> Sequence[Model]:
        return [Model("min-conflicts", partial(_run, _STEPS, True))]

    def mistakes(self) -> Sequence[Model]:
        return [
            Model("local-optimum-as-solution", partial(_run, 1, True)),
            Model("ignores-fixed-queens", partial(_run, _STEPS, False)),
        ]


def _run(steps: int, keeps_fixed: bool, case: Case) -> Run:
    n, fixed = case.visible
    board, solved = min_conflicts(n, fixed * keeps_fixed, Dice(repr(fixed)).pick, steps)
    return Run(Outcome.RETURNED, board if solved or steps < _STEPS else None)


MAKER = LocalSearchMaker
