"""The two kinds of N-Queens task: backtracking, and local search."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from math import ceil
from typing import Any

from grader.contract.kind import Kind, public_dice
from grader.core.case import Case
from grader.core.dice import Dice
from grader.core.text import listing, plural
from grader.domains.queens.authoring.cases import (
    FREE_ROWS,
    LARGE_BOARDS,
    LARGEST_SMALL_BOARD,
    QUEENS_FIXED,
    BoardShrinker,
    SeededShrinker,
    by_local_search,
    large_board,
    make_case,
    read_written,
    scattered_case,
    seeded_case,
    with_fixed_queens,
)
from grader.domains.queens.authoring.models import BacktrackingModels, LocalSearchModels
from grader.domains.queens.boards import Square
from grader.domains.queens.convention import QueensConvention, SeededConvention
from grader.domains.queens.judge import (
    AllBoardsAssessment,
    BoardAssessment,
    CountAssessment,
    Expected,
    LocalSearchJudge,
    QueensJudge,
)
from grader.domains.queens.mistakes import MISTAKES
from grader.domains.queens.settings import (
    EXAMPLE,
    PUBLIC_BOARDS,
    LocalSearchSettings,
    QueensSettings,
)

_ASSESSMENTS = {"board": BoardAssessment, "boards": AllBoardsAssessment, "count": CountAssessment}
_PUBLIC_PER_FAMILY, _PROBES_PER_FAMILY = 3, 8
_SIZES_FOR_FIXING = range(5, 11)
# What can be counted in a minute, and what fits into an answer.
_LARGEST = {"board": 2000, "count": 14, "boards": 10}
# For local search.
MOST_FIXED = 6
_ROWS_PER_FIXED = 16
_EXAMPLE_SIZES = (10, 12, 14, 16, 18, 20, 22, 24, 26, 28)


class Queens(Kind[QueensSettings]):
    settings_class, takes_call = QueensSettings, True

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
        yield from _unseen_queens(self)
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
        return QueensJudge(QueensConvention(self.task), _ASSESSMENTS[self._criterion], MISTAKES)

    def models(self) -> BacktrackingModels:
        return BacktrackingModels(self.task)

    def shrinker(self) -> BoardShrinker:
        return BoardShrinker(self._sizes)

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
        share = ceil(self.settings.cases / len(QUEENS_FIXED))
        return self._with_fixed_queens(dice, share) if self.settings.fixed else []

    def _with_fixed_queens(self, dice: Dice, share: int, *, quick: bool = True) -> list[Case]:
        cases = with_fixed_queens(dice, self._sizes_for_fixing, share, quick=quick)
        return cases if self.settings.sizes else [*cases, large_board(dice.split("large"))]

    def rules(self) -> Iterator[str]:
        fixed, printed = self.settings.fixed, self.judge().convention.is_printed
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
        arguments = f"`n` is {sizes if self.settings.sizes or not fixed else 'at least 1'}."
        if fixed:
            arguments += (
                " `fixed` is a tuple of `(row, column)` pairs, counted from 0 and in any order. "
                "They never attack each other, but may leave no solution."
            )
        yield arguments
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

    def probes(self, public_cases: Sequence[Case]) -> Sequence[Case]:
        """Small enough that even a search with a check missing ends quickly."""
        if self.settings.fixed:
            empty = [case for case in public_cases if not case.visible[1]]
            more = self._with_fixed_queens(public_dice(self.task), _PROBES_PER_FAMILY, quick=False)
            return [case for case in (*empty, *more) if case.visible[0] <= 7]
        largest = 7 if self._criterion != "board" and self._sizes[0] <= 7 else LARGEST_SMALL_BOARD
        return [case for case in public_cases if case.visible[0] <= largest]


def _unseen_queens(kind: Queens | LocalSearch) -> Iterator[str]:
    uses, sizes = kind.judge().convention.form.uses, set(kind.settings.sizes or ())
    if kind.settings.fixed and not uses["fixed"]:
        yield 'add "fixed" to `arguments`, or set `fixed = false`'
    if len(sizes) != 1 and not uses.keys() & {"n", "board", "columns"}:
        yield 'add "n" to `arguments`, `globals` or `input`, or list one size under `sizes`'


def _family_of(n: int, sizes: Sequence[int]) -> str:
    """The smallest boards prove little, so they go with the first that takes a search."""
    first = next((size for size in sizes if size > 3), sizes[-1])
    return f"n up to {first}" if n <= first and sizes[0] < first else f"n = {n}"


class LocalSearch(Kind[LocalSearchSettings]):
    settings_class, takes_call = LocalSearchSettings, True

    def problems(self) -> Iterator[str]:
        yield from _unseen_queens(self)
        if not self.settings.sizes:
            yield "list at least one size under `sizes`"
        usual = LocalSearchSettings.boards_per_size
        if self.settings.attempts and self.settings.boards_per_size != usual:
            yield "`attempts` takes the place of `boards_per_size`; remove one of them"

    def judge(self) -> LocalSearchJudge:
        return LocalSearchJudge(SeededConvention(self.task), MISTAKES)

    def models(self) -> LocalSearchModels:
        return LocalSearchModels(self.task)

    def shrinker(self) -> SeededShrinker:
        return SeededShrinker()

    def _queens_fixed(self, n: int) -> int:
        return max(1, min(MOST_FIXED, n // _ROWS_PER_FIXED)) if self.settings.fixed else 0

    def public_cases(self, dice: Dice) -> list[Case]:
        settings = self.settings
        return self._boards(dice, settings.calls if settings.counts_successes else PUBLIC_BOARDS)

    def cases(self, dice: Dice) -> list[Case]:
        settings = self.settings
        return self._boards(
            dice, settings.calls if settings.counts_successes else settings.boards_per_size
        )

    def graded_cases(self, dice: Dice, public: Sequence[Case]) -> list[Case]:
        if self.settings.counts_successes:
            return self.cases(dice)
        return super().graded_cases(dice, public)

    def _boards(self, dice: Dice, count: int) -> list[Case]:
        return [
            scattered_case(f"n = {n}", n, self._queens_fixed(n), dice.split((n, index)))
            for n in dict.fromkeys(self.settings.sizes)
            for index in range(count)
        ]

    def own_case(self, written: Mapping[str, Any], family: str) -> Case:
        n, fixed = read_written(written, self.settings, range(4, 2001))
        if type(seed := written.get("seed", 0)) is not int or not 0 <= seed < 2**32:
            raise ValueError("`seed` must be a whole number from 0 up")
        if (case := seeded_case(family, n, fixed, seed)) is None:
            raise ValueError("local search found no solution with these queens; fix fewer")
        return case

    def probes(self, public_cases: Sequence[Case]) -> Sequence[Case]:
        """Code for small boards may be too slow for these, or written for one size."""
        smallest = min(self.settings.sizes)
        sizes = [smallest if smallest <= _EXAMPLE_SIZES[-1] else n for n in _EXAMPLE_SIZES]
        return [
            scattered_case(EXAMPLE, n, int(self.settings.fixed), Dice("example").split(label))
            for n, label in zip(sizes, _EXAMPLE_SIZES, strict=True)
        ]

    def rules(self) -> Iterator[str]:
        settings, sizes = self.settings, listing([str(n) for n in self.settings.sizes])
        if settings.fixed:
            counts = sorted({self._queens_fixed(n) for n in settings.sizes})
            queens = plural(counts[-1], "queen")
            if len(counts) > 1:
                queens = f"{counts[0]} to {queens}"
            yield (
                f"There are {settings.calls} boards of each size, {sizes}. Each has {queens} "
                "fixed in scattered rows, as `(row, column)` pairs counted from 0, and each has a "
                "solution."
            )
            yield "Return a full board that keeps the fixed queens and has no attacks."
        else:
            yield f"There are {plural(settings.calls, 'call')} with each `n`: {sizes}."
            yield "The answer is a full board with no attacks."
        give_ups = plural(settings.calls - settings.successes, "board")
        if settings.counts_successes:
            yield (
                f"You may fail on {give_ups} of each size: return `None`, or the full board on "
                "which your search got stuck."
            )
        else:
            yield (
                f"You may give up and return `None` on {give_ups} of each size. A board with an "
                "attack on it is always wrong."
            )
        yield "`random` and NumPy are seeded for you, differently for each board."
