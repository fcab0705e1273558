"""Making boards for local search, each shown to have a solution."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any

from grader.contract.domain import Domain
from grader.contract.models import Model
from grader.core.case import Case, Outcome, Run
from grader.core.dice import Dice
from grader.core.text import listing, plural
from grader.domains.queens.authoring.backtracking import by_local_search, scatter
from grader.domains.queens.authoring.written import read_written
from grader.domains.queens.boards import Square
from grader.domains.queens.convention import SeededConvention
from grader.domains.queens.judge import Expected, LocalSearchJudge
from grader.domains.queens.settings import EXAMPLE, PUBLIC_BOARDS, LocalSearchSettings
from reference.min_conflicts import min_conflicts
from reference.programs import program

MOST_FIXED = 6
_ROWS_PER_FIXED = 16
_EXAMPLE_SIZES = (10, 12, 14, 16, 18, 20, 22, 24, 26, 28)


def _case(family: str, n: int, fixed: tuple[Square, ...], seed: int) -> Case | None:
    board = by_local_search(n, fixed)
    return Case(family, (n, fixed, seed), expected=Expected(None, board)) if board else None


def _scattered(family: str, n: int, queens_fixed: int, dice: Dice) -> Case:
    while True:
        fixed = tuple(scatter(dice, n, dice.shuffled(range(n))[:queens_fixed]))
        seed = sum(row * n + column for row, column in fixed) or dice.between(1, 999_999)
        if case := _case(family, n, fixed, seed):
            return case


class LocalSearch(Domain[LocalSearchSettings]):
    settings_class = LocalSearchSettings

    def problems(self) -> Iterator[str]:
        if not self.settings.sizes:
            yield "list at least one size under `sizes`"
        usual = LocalSearchSettings.boards_per_size
        if self.settings.attempts and self.settings.boards_per_size != usual:
            yield "`attempts` takes the place of `boards_per_size`; remove one of them"

    def judge(self) -> LocalSearchJudge:
        return LocalSearchJudge(SeededConvention(self.task))

    def _queens_fixed(self, n: int) -> int:
        return self.settings.fixed * max(1, min(MOST_FIXED, n // _ROWS_PER_FIXED))

    def public_cases(self, dice: Dice) -> list[Case]:
        settings = self.settings
        return self._boards(dice, settings.calls if settings.counts_successes else PUBLIC_BOARDS)

    def cases(self, dice: Dice) -> list[Case]:
        settings = self.settings
        return self._boards(
            dice, settings.calls if settings.counts_successes else settings.boards_per_size
        )

    def graded_cases(self, dice: Dice, public: Sequence[Case]) -> list[Case]:
        """A table of answers to the public boards would be enough for a rate."""
        if self.settings.counts_successes:
            return self.cases(dice)
        return super().graded_cases(dice, public)

    def _boards(self, dice: Dice, count: int) -> list[Case]:
        return [
            _scattered(f"n = {n}", n, self._queens_fixed(n), dice.split((n, index)))
            for n in dict.fromkeys(self.settings.sizes)
            for index in range(count)
        ]

    def own_case(self, written: Mapping[str, Any], family: str) -> Case:
        n, fixed = read_written(written, self.settings, range(4, 2001))
        if type(seed := written.get("seed", 0)) is not int or not 0 <= seed < 2**32:
            raise ValueError("`seed` must be a whole number from 0 up")
        if (case := _case(family, n, fixed, seed)) is None:
            raise ValueError("local search found no solution with these queens; fix fewer")
        return case

    def probes(self, public_cases: Sequence[Case]) -> Sequence[Case]:
        """Code for small boards may be too slow for these, or written for one size."""
        smallest = min(self.settings.sizes)
        sizes = [smallest if smallest <= _EXAMPLE_SIZES[-1] else n for n in _EXAMPLE_SIZES]
        return [
            _scattered(EXAMPLE, n, self.settings.fixed, Dice("example").split(label))
            for n, label in zip(sizes, _EXAMPLE_SIZES, strict=True)
        ]

    def size(self, case: Case) -> Any:
        return case.visible

    def rules(self) -> Iterator[str]:
        settings, sizes = self.settings, listing([str(n) for n in self.settings.sizes])
        if settings.fixed:
            counts = sorted({self._queens_fixed(n) for n in settings.sizes})
            queens = f"{counts[0]} to " * (len(counts) > 1) + plural(counts[-1], "queen")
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

    def right_program(self) -> str:
        return program("queens", criterion="board", answer=self.settings.answer)

    def right_styles(self) -> Sequence[Model]:
        return [Model("min-conflicts", partial(_run, by_local_search))]

    def mistakes(self) -> Sequence[Model]:
        ignoring = partial(_run, lambda n, fixed: by_local_search(n, ()))
        models = [Model("ignores-fixed-queens", ignoring, self.settings.fixed)]
        if self.settings.counts_successes:
            return models
        return [Model("local-optimum-as-solution", _stopping_short), *models]


def _run(search: Any, case: Case) -> Run:
    return Run(Outcome.RETURNED, search(*case.visible[:2]))


def _stopping_short(case: Case) -> Run:
    n, fixed, seed = case.visible
    return Run(Outcome.RETURNED, min_conflicts(n, fixed, Dice(repr(seed)).pick, 1)[0])
