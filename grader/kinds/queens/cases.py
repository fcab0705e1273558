"""Making N-Queens cases, and running the reference's models on them."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import count, islice
from typing import Any

from pydantic import Field, model_validator

from grader.assignment.settings import TaskSettings
from grader.dice import Dice
from grader.kinds.maker import Maker, Model
from grader.kinds.queens.boards import Square, attacking_pair
from grader.kinds.queens.judge import Expected, QueensJudge
from grader.suite import Case, Outcome, Run
from reference import queens
from reference.mistakes.queens import Backtracking, Solver, mistakes

LARGEST_SMALL_BOARD = 8
LARGE_BOARDS = (18, 20)
FREE_ROWS = 11
# Backtracking in any column order meets at most this many placements on a large board...
_MOST_PLACEMENTS = 4000
# ...while trying permutations in order goes through this many times 10! before a solution.
_COLUMNS_BEFORE_A_SOLUTION = 4
_LARGE_CASES = 2


class QueensSettings(TaskSettings):
    criteria = ("board", "count")

    cases: int = Field(34, ge=26, le=1000)

    @model_validator(mode="after")
    def _one_question(self) -> QueensSettings:
        if len(self.points) > 1:
            raise ValueError("give points to `board` or to `count`, and make the other a new task")
        return self


@lru_cache(maxsize=4096)
def _solved(n: int, fixed: tuple[Square, ...]) -> Expected:
    found = list(queens.solutions(n, fixed))
    return Expected(len(found), found[0] if found else None)


def make_case(family: str, n: int, fixed: Sequence[Square] = ()) -> Case:
    return Case(family, (n, tuple(fixed)), expected=_solved(n, tuple(fixed)))


def scatter(dice: Dice, n: int, rows: Sequence[int]) -> list[Square]:
    """Queens in these rows, none attacking another."""
    while True:
        placed: list[Square] = []
        for row in rows:
            safe = [c for c in range(n) if not attacking_pair([*placed, (row, c)])]
            placed += [(row, dice.pick(safe))] if safe else []
        if len(placed) == len(rows):
            return placed


def _small(
    family: str, dice: Dice, queens_fixed: tuple[int, int], wanted: Callable[[Case], bool]
) -> Case:
    while True:
        n = dice.between(5, LARGEST_SMALL_BOARD)
        rows = dice.shuffled(range(n))[: dice.between(*queens_fixed)]
        case = make_case(family, n, scatter(dice, n, rows))
        if wanted(case):
            return case


def _needs_search(fewest: int, case: Case) -> bool:
    """Solvable, but not by the first or last solution of the empty board."""
    n, fixed = case.visible
    first = _solved(n, ()).example or []
    obvious = (first, [n - 1 - column for column in first])
    fits = any(all(board[row] == column for row, column in fixed) for board in obvious)
    return case.expected.solutions >= fewest and not fits


def _large(dice: Dice) -> Case:
    while True:
        n = dice.between(*LARGE_BOARDS)
        fixed = scatter(dice, n, range(n - FREE_ROWS))
        met = list(islice(queens.placements(n, fixed), _MOST_PLACEMENTS + 1))
        found = [board for board in met if len(board) == n]
        if len(met) > _MOST_PLACEMENTS or len(found) < 2:
            continue
        free_columns = sorted(found[0][len(fixed) :])
        if free_columns.index(found[0][len(fixed)]) >= _COLUMNS_BEFORE_A_SOLUTION:
            return Case("large boards", (n, tuple(fixed)), expected=Expected(len(found), found[0]))


class QueensMaker(Maker):
    settings = QueensSettings

    def judge(self) -> QueensJudge:
        return QueensJudge(self.task)

    def cases(self, dice: Dice) -> list[Case]:
        """Every family has a board with several solutions and boards whose counts differ, so no
        constant answer passes one."""
        cases = [make_case("empty boards", n) for n in range(1, LARGEST_SMALL_BOARD + 1)]
        families = {"one fixed queen": (1, 1), "several fixed queens": (2, 3), "dead ends": (1, 3)}
        wanted = self.task.options["cases"] - len(cases) - _LARGE_CASES
        for position, (family, how_many) in enumerate(families.items()):
            counts: list[int] = []
            for index in range((wanted + position) // len(families)):
                test = partial(_needs_search, 2 if index == 0 else 1)
                if family == "dead ends" and index % 4:
                    test = partial(_has_count, 0)
                elif index == 1:
                    test = partial(_solvable_unlike, counts[0])
                cases.append(_small(family, dice.split((family, index)), how_many, test))
                counts.append(cases[-1].expected.solutions)
        large = (_large(dice.split(("large", index))) for index in count())
        first = next(large)
        return [
            *cases,
            first,
            next(c for c in large if c.expected.solutions != first.expected.solutions),
        ]

    def rules(self) -> Sequence[str]:
        if "count" in self.task.points:
            answer = "Return how many full boards keep the fixed queens. Mirror images count too."
        else:
            answer = (
                "Return any full board that keeps the fixed queens, or `None` if there is none."
            )
        return [
            answer,
            "`n` is at least 1. `fixed` is a tuple of `(row, column)` pairs, counted from 0 and in "
            "any order. They never attack each other, but may leave no solution.",
            f"On boards up to {LARGEST_SMALL_BOARD}×{LARGEST_SMALL_BOARD}, queens may be fixed "
            "anywhere.",
            f"The large boards have `n` from {LARGE_BOARDS[0]} to {LARGE_BOARDS[1]}, with a queen "
            f"fixed in every row but the last {FREE_ROWS}. Backtracking finishes them quickly if "
            "it goes down the rows, or checks each new queen against all the fixed ones. Trying "
            "every permutation does not, nor does solving the empty board and filtering.",
            "Your function is called many times, and no call may affect the next.",
        ]

    def right_styles(self) -> Sequence[Model]:
        styles = {
            "backtracking": Backtracking(),
            "backtracking, right to left": Backtracking(right_to_left=True),
        }
        counting = "count" in self.task.points
        return [
            Model(name, partial(_run, style.count if counting else style.solve))
            for name, style in styles.items()
        ]

    def mistakes(self) -> Sequence[Model]:
        models: list[Model] = []
        for name, solver in mistakes(counting="count" in self.task.points):
            first = not models or models[-1].name != name
            models.append(Model(name, partial(_run_if_small, solver), first))
        return [*models, Model("prints-only", lambda case: Run(Outcome.RETURNED, output="Q"))]

    def size(self, case: Case) -> Any:
        n, fixed = case.visible
        return n, len(fixed), sorted(fixed)

    def simpler(self, case: Case) -> Iterator[Case]:
        n, fixed = case.visible
        for size in range(1, min(n, LARGEST_SMALL_BOARD + 1)):
            yield make_case("example", size)
        for size in range(1, min(n, 6) if fixed else 0):
            for row, column in ((r, c) for r in range(size) for c in range(size)):
                yield make_case("example", size, [(row, column)])
        if n <= LARGEST_SMALL_BOARD:
            for position in range(len(fixed)):
                yield make_case("example", n, fixed[:position] + fixed[position + 1 :])

    def probes(self, public_cases: Sequence[Case]) -> Sequence[Case]:
        """Small enough that even a search with a check missing ends quickly."""
        return [case for case in public_cases if case.visible[0] <= 7]


def _has_count(solutions: int, case: Case) -> bool:
    return bool(case.expected.solutions == solutions)


def _solvable_unlike(solutions: int, case: Case) -> bool:
    return _needs_search(1, case) and not _has_count(solutions, case)


def _run(solver: Solver, case: Case) -> Run:
    return Run(Outcome.RETURNED, solver(*case.visible))


def _run_if_small(solver: Solver, case: Case) -> Run:
    """A search with a check missing can take hours on a large board, as the student's would."""
    if case.visible[0] > LARGEST_SMALL_BOARD:
        return Run(Outcome.TIMEOUT)
    return _run(solver, case)


MAKER = QueensMaker
