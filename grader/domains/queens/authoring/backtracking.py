"""Making N-Queens cases, and running the reference's models on them."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache, partial
from itertools import islice, product
from math import ceil
from typing import Any

from grader.contract.domain import Domain
from grader.contract.models import Model, both_changes, forms_of
from grader.core.case import Case, Outcome, Run
from grader.core.dice import Dice
from grader.core.text import listing
from grader.domains.queens.all_boards import AllBoardsJudge
from grader.domains.queens.authoring.written import read_written
from grader.domains.queens.boards import Square, attacking_pair
from grader.domains.queens.convention import QueensConvention
from grader.domains.queens.judge import Expected, QueensJudge
from grader.domains.queens.settings import EXAMPLE, QueensSettings
from reference import queens
from reference.min_conflicts import min_conflicts
from reference.mistakes.queens import Backtracking, Search, mistakes
from reference.programs import program

LARGEST_SMALL_BOARD = 8
LARGE_BOARDS = (18, 20)
FREE_ROWS = 11
# Backtracking in any column order meets at most this many placements on a large board...
_MOST_PLACEMENTS = 4000
# ...while trying permutations in order goes through this many times 10! before a solution.
_COLUMNS_BEFORE_A_SOLUTION = 4
_QUEENS_FIXED = {"one fixed queen": (1, 1), "several fixed queens": (2, 3), "dead ends": (1, 3)}
_PUBLIC_PER_FAMILY, _PROBES_PER_FAMILY = 3, 8
_SIZES_FOR_FIXING = range(5, 11)
_TRIES = 500
# What can be counted in a minute, and what fits into an answer.
_LARGEST = {"board": 2000, "count": 14, "boards": 10}


@lru_cache(maxsize=4096)
def _solved(n: int, fixed: tuple[Square, ...]) -> Expected:
    found = list(queens.solutions(n, fixed))
    return Expected(len(found), found[0] if found else None)


def make_case(family: str, n: int, fixed: Sequence[Square] = ()) -> Case:
    return Case(family, (n, tuple(fixed)), expected=_solved(n, tuple(fixed)))


@lru_cache(maxsize=256)
def by_local_search(n: int, fixed: tuple[Square, ...]) -> list[int] | None:
    """With restarts, as it is often stuck on a small board."""
    pick = Dice(repr(fixed)).pick
    tries = (min_conflicts(n, fixed, pick, min(20 * n, 2000)) for _ in range(max(3, 400 // n)))
    return next((board for board, solved in tries if solved), None)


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
    family: str,
    dice: Dice,
    sizes: Sequence[int],
    queens_fixed: tuple[int, int],
    wanted: Callable[[Case], bool],
) -> Case:
    """Some sizes have no board that is `wanted`, and then any will do."""
    for _ in range(_TRIES):
        n = dice.pick(sizes)
        rows = dice.shuffled(range(n))[: dice.between(*queens_fixed)]
        if wanted(case := make_case(family, n, scatter(dice, n, rows))):
            break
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


class Queens(Domain[QueensSettings]):
    settings_class = QueensSettings

    @property
    def _criterion(self) -> str:
        return next(iter(self.task.points))

    @property
    def _sizes(self) -> list[int]:
        return sorted(set(self.settings.sizes or range(1, LARGEST_SMALL_BOARD + 1)))

    @property
    def _sizes_for_fixing(self) -> list[int]:
        return [n for n in self._sizes if n in _SIZES_FOR_FIXING]

    def problems(self) -> Iterator[str]:
        if len(self.task.points) > 1:
            yield "give points to one of `board`, `boards` and `count`, and make another a new task"
        if self.settings.sizes is not None and not {*self.settings.sizes} - {2, 3}:
            yield "under `sizes`, list at least one size that has a solution"
        if self._sizes[-1] > (largest := _LARGEST[self._criterion]):
            yield f"for `{self._criterion}`, list no size above {largest} under `sizes`"
        if self.settings.fixed and not self._sizes_for_fixing:
            least, most = _SIZES_FOR_FIXING[0], _SIZES_FOR_FIXING[-1]
            yield f"set `fixed = false`, or list a size from {least} to {most} to fix queens on"

    def judge(self) -> QueensJudge:
        judge = AllBoardsJudge if self._criterion == "boards" else QueensJudge
        return judge(QueensConvention(self.task))

    def _case(self, family: str, n: int, fixed: tuple[Square, ...] = ()) -> Case:
        if self._criterion == "board" and n - len(fixed) > FREE_ROWS:
            if (board := by_local_search(n, fixed)) is None:
                raise ValueError("no solution was found with these queens; fix fewer")
            return Case(family, (n, fixed), expected=Expected(None, board))
        return make_case(family, n, fixed)

    def own_case(self, written: Mapping[str, Any], family: str) -> Case:
        sizes = range(1, _LARGEST[self._criterion] + 1)
        return self._case(family, *read_written(written, self.settings, sizes))

    def public_cases(self, dice: Dice) -> list[Case]:
        if not self.settings.fixed:
            return [self._case(_family_of(n, self._sizes), n) for n in self._sizes]
        empty = [self._case("empty boards", n) for n in self._sizes]
        return [*empty, *self._with_fixed_queens(dice, _PUBLIC_PER_FAMILY)]

    def cases(self, dice: Dice) -> list[Case]:
        share = ceil(self.settings.cases / len(_QUEENS_FIXED))
        return self._with_fixed_queens(dice, share) if self.settings.fixed else []

    def _with_fixed_queens(self, dice: Dice, share: int, *, quick: bool = True) -> list[Case]:
        """Every small family has a board with several solutions and boards whose counts differ, so
        no constant answer passes one. A board takes four times as long as the next smaller, so
        most `quick` ones are small."""
        cases, sizes = [], self._sizes_for_fixing
        for family, how_many in _QUEENS_FIXED.items():
            counts: list[int] = []
            for index in range(share):
                test = partial(_needs_search, 2 if index == 0 else 1)
                if family == "dead ends" and index % 4:
                    test = partial(_has_count, 0)
                elif index == 1:
                    test = partial(_solvable_unlike, counts[0])
                among = sizes[: 2 + index % 2] if quick and index else sizes
                cases.append(_small(family, dice.split((family, index)), among, how_many, test))
                counts.append(cases[-1].expected.solutions)
        return cases if self.settings.sizes else [*cases, _large(dice.split("large"))]

    def rules(self) -> Iterator[str]:
        fixed, printed = self.settings.fixed, self.settings.answer == "printed"
        opening = "The answer is" if printed else "Return"
        keeps = "that keep{} the fixed queens" if fixed else "with no attacks"
        yield {
            "count": f"{opening} how many full boards there are {keeps.format('')}. Mirror "
            "images count too.",
            "boards": f"{opening} every full board {keeps.format('')}, once each and in any "
            "order. Mirror images count too.",
            "board": f"{opening} any full board {keeps.format('s')}"
            + ("." if printed else ", or `None` if there is none."),
        }[self._criterion]
        sizes = listing([str(n) for n in self._sizes], "or")
        n = f"`n` is {sizes if self.settings.sizes or not fixed else 'at least 1'}."
        yield n + fixed * (
            " `fixed` is a tuple of `(row, column)` pairs, counted from 0 and in "
            "any order. They never attack each other, but may leave no solution."
        )
        if fixed:
            most = self._sizes_for_fixing[-1]
            yield f"On boards up to {most}×{most}, queens may be fixed anywhere."
        if fixed and not self.settings.sizes:
            yield (
                f"The large boards have `n` from {LARGE_BOARDS[0]} to {LARGE_BOARDS[1]}, with a "
                f"queen fixed in every row but the last {FREE_ROWS}. Backtracking finishes them "
                "quickly if it goes down the rows, or checks each new queen against all the fixed "
                "ones. Trying every permutation does not, nor does solving the empty board and "
                "filtering."
            )
        yield "Your function is called many times, and no call may affect the next."

    def right_program(self) -> str:
        return program("queens", criterion=self._criterion, answer=self.settings.answer)

    def right_styles(self) -> Sequence[Model]:
        styles = {
            "backtracking": Backtracking(),
            "backtracking, right to left": Backtracking(right_to_left=True),
        }
        return [Model(name, partial(self._right, style)) for name, style in styles.items()]

    def mistakes(self) -> Sequence[Model]:
        harmless = {"ignores-fixed-queens"} if not self.settings.fixed else set()
        harmless |= {"stops-at-first"} if self._criterion == "board" else set()
        forms = (form for form in mistakes() if form[0] not in harmless)
        models = forms_of(forms, self._wrong, unseen=["column-past-the-edge"])
        if self.settings.answer == "printed":
            return models
        return [*models, Model("prints-only", lambda case: Run(Outcome.RETURNED, output="Q"))]

    def together(self, first: Model, second: Model) -> Callable[[Case], Run] | None:
        return first.form and second.form and partial(self._wrong, both_changes(first, second))

    def _run(self, search: Search, case: Case) -> Run:
        found = search(*case.visible)
        if self._criterion == "count":
            return Run(Outcome.RETURNED, sum(1 for _ in found))
        return Run(Outcome.RETURNED, next(found, None) if self._criterion == "board" else [*found])

    def _right(self, search: Search, case: Case) -> Run:
        """The models are written to be varied, and are too slow for a large empty board."""
        n, fixed = case.visible
        if case.expected.solutions is None:
            return Run(Outcome.RETURNED, by_local_search(n, fixed))
        return self._run(search if fixed or n <= LARGEST_SMALL_BOARD else queens.solutions, case)

    def _wrong(self, search: Search, case: Case) -> Run:
        """A search with a check missing can take hours on a large board, as the student's would."""
        is_small = case.visible[0] <= LARGEST_SMALL_BOARD
        return self._run(search, case) if is_small else Run(Outcome.TIMEOUT)

    def size(self, case: Case) -> Any:
        n, fixed = case.visible
        return n, len(fixed), sorted(fixed)

    def simpler(self, case: Case) -> Iterator[Case]:
        """Only sizes that the handout names, as right code need not cope with others."""
        n, fixed = case.visible
        smaller = [size for size in self._sizes if size < min(n, LARGEST_SMALL_BOARD + 1)]
        yield from (make_case(EXAMPLE, size) for size in smaller)
        for size in (size for size in smaller if fixed and size < 6):
            for row, column in product(range(size), repeat=2):
                yield make_case(EXAMPLE, size, [(row, column)])
        if n <= LARGEST_SMALL_BOARD:
            for position in range(len(fixed)):
                yield make_case(EXAMPLE, n, fixed[:position] + fixed[position + 1 :])

    def probes(self, public_cases: Sequence[Case]) -> Sequence[Case]:
        """Small enough that even a search with a check missing ends quickly."""
        if self.settings.fixed:
            empty = [case for case in public_cases if not case.visible[1]]
            more = self._with_fixed_queens(self.public_dice(), _PROBES_PER_FAMILY, quick=False)
            return [case for case in (*empty, *more) if case.visible[0] <= 7]
        largest = 7 if self._criterion != "board" and self._sizes[0] <= 7 else LARGEST_SMALL_BOARD
        return [case for case in public_cases if case.visible[0] <= largest]


def _family_of(n: int, sizes: Sequence[int]) -> str:
    """The smallest boards prove little, so they go with the first that takes a search."""
    first = next((size for size in sizes if size > 3), sizes[-1])
    return f"n up to {first}" if n <= first and sizes[0] < first else f"n = {n}"


def _has_count(solutions: int, case: Case) -> bool:
    return bool(case.expected.solutions == solutions)


def _solvable_unlike(solutions: int, case: Case) -> bool:
    return _needs_search(1, case) and not _has_count(solutions, case)
