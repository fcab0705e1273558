"""Making N-Queens boards, reading those that an instructor wrote, and making them smaller."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache, partial
from itertools import islice, product
from typing import Any

from grader.contract.diagnostics import Shrinker
from grader.core.case import Case
from grader.core.dice import Dice
from grader.domains.queens.boards import Square, attacking_pair
from grader.domains.queens.judge import (
    Expected,
    QueensCase,
)
from grader.domains.queens.settings import (
    EXAMPLE,
    BoardSettings,
)
from reference import queens
from reference.min_conflicts import min_conflicts

LARGEST_SMALL_BOARD = 8
LARGE_BOARDS = (18, 20)
FREE_ROWS = 11
# Backtracking in any column order meets at most this many placements on a large board...
_MOST_PLACEMENTS = 4000
# ...while trying permutations in order goes through this many times 10! before a solution.
_COLUMNS_BEFORE_A_SOLUTION = 4
QUEENS_FIXED = {"one fixed queen": (1, 1), "several fixed queens": (2, 3), "dead ends": (1, 3)}
_TRIES = 500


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


def large_board(dice: Dice) -> Case:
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


def with_fixed_queens(dice: Dice, sizes: Sequence[int], share: int, *, quick: bool) -> list[Case]:
    """`share` boards of each family. Each family has a board with several solutions and boards
    whose counts differ, so no constant answer passes it. A board takes four times as long as the
    next smaller, so most `quick` ones are small."""
    cases = []
    for family, how_many in QUEENS_FIXED.items():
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
    return cases


def _has_count(solutions: int, case: Case) -> bool:
    return bool(case.expected.solutions == solutions)


def _solvable_unlike(solutions: int, case: Case) -> bool:
    return _needs_search(1, case) and not _has_count(solutions, case)


def seeded_case(family: str, n: int, fixed: tuple[Square, ...], seed: int) -> Case | None:
    board = by_local_search(n, fixed)
    return Case(family, (n, fixed, seed), expected=Expected(None, board)) if board else None


def scattered_case(family: str, n: int, queens_fixed: int, dice: Dice) -> Case:
    while True:
        fixed = tuple(scatter(dice, n, dice.shuffled(range(n))[:queens_fixed]))
        seed = sum(row * n + column for row, column in fixed) or dice.between(1, 999_999)
        if case := seeded_case(family, n, fixed, seed):
            return case


def read_written(
    written: Mapping[str, Any], settings: BoardSettings, sizes: range
) -> tuple[int, tuple[Square, ...]]:
    n, fixed = written.get("n"), written.get("fixed", [])
    if type(n) is not int or n not in sizes or written.keys() - {"n", "fixed", "seed"}:
        raise ValueError(f"give `n`, from {sizes[0]} to {sizes[-1]}, and perhaps `fixed`")
    if fixed and not settings.fixed:
        raise ValueError("the task has `fixed = false`; remove the fixed queens")
    if type(fixed) is not list or not all(_is_square(each, n) for each in fixed):
        raise ValueError(f"`fixed` must list [row, column] pairs, from 0 to {n - 1}")
    squares = tuple((row, column) for row, column in fixed)
    if pair := attacking_pair(squares):
        raise ValueError("the fixed queens on {} and {} attack each other; move one".format(*pair))
    return n, squares


def _is_square(pair: Any, n: int) -> bool:
    return (
        type(pair) is list and len(pair) == 2 and all(type(x) is int and 0 <= x < n for x in pair)
    )


class BoardShrinker(Shrinker[QueensCase]):
    """Shrinks only to the `sizes` that the handout names: right code may fail on others."""

    def __init__(self, sizes: Sequence[int]) -> None:
        self._sizes = sizes

    def size(self, case: QueensCase) -> Any:
        n, fixed = case.visible
        return n, len(fixed), sorted(fixed)

    def simpler(self, case: QueensCase) -> Iterator[QueensCase]:
        n, fixed = case.visible
        smaller = [size for size in self._sizes if size < min(n, LARGEST_SMALL_BOARD + 1)]
        yield from (make_case(EXAMPLE, size) for size in smaller)
        for size in (size for size in smaller if fixed and size < 6):
            for row, column in product(range(size), repeat=2):
                yield make_case(EXAMPLE, size, [(row, column)])
        if n <= LARGEST_SMALL_BOARD:
            for position in range(len(fixed)):
                yield make_case(EXAMPLE, n, fixed[:position] + fixed[position + 1 :])


class SeededShrinker(Shrinker[QueensCase]):
    """A local search's boards are only put in order, as each has a seed of its own."""

    def size(self, case: QueensCase) -> Any:
        return case.visible
