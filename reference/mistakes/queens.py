"""Models of N-Queens mistakes. Each takes (n, fixed) and returns what the student's code would."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import product
from typing import Any

from reference.queens import Board, Fixed

# Whether two queens attack each other, given how far the second is below and right of the first.
Attack = Callable[[int, int], bool]
Solver = Callable[[int, Fixed], Any]


def attacks(down: int, across: int) -> bool:
    return across == 0 or abs(down) == abs(across)


@dataclass(frozen=True)
class Backtracking:
    attack: Attack = attacks
    right_to_left: bool = False
    # Fixed queens in lower rows are on the board from the start.
    looks_ahead: bool = False
    revises: bool = True
    keeps_fixed: bool = True

    def boards(self, n: int, fixed: Fixed) -> Iterator[Board]:
        required = {row: column for row, column in fixed if self.keeps_fixed}
        order = range(n)[::-1] if self.right_to_left else range(n)

        def extend(board: Board) -> Iterator[Board]:
            row = len(board)
            if row == n:
                yield board
                return
            queens = list(enumerate(board))
            if self.looks_ahead:
                queens += [square for square in required.items() if square[0] > row]
            for column in [required[row]] if row in required else order:
                if not any(self.attack(row - r, column - c) for r, c in queens):
                    yield from extend([*board, column])
                    if not self.revises:
                        return

        return extend([])

    def solve(self, n: int, fixed: Fixed) -> Board | None:
        return next(self.boards(n, fixed), None)

    def count(self, n: int, fixed: Fixed) -> int:
        return sum(1 for _ in self.boards(n, fixed))


_WRONG_SEARCHES: dict[str, list[dict[str, Any]]] = {
    "one-diagonal-only": [
        {"attack": lambda down, across: across in (0, down)},
        {"attack": lambda down, across: across in (0, -down)},
    ],
    "adjacent-diagonal-only": [
        {"attack": lambda down, across: across == 0 or abs(down) == abs(across) == 1},
        {"attack": lambda down, across: across == 0 or down == abs(across) == 1},
    ],
    "no-column-check": [{"attack": lambda down, across: abs(down) == abs(across)}],
    "greedy-no-backtrack": [{"revises": False}],
    "ignores-fixed-queens": [{"keeps_fixed": False}],
}


def _count_to_one(n: int, fixed: Fixed) -> int:
    return int(Backtracking().solve(n, fixed) is not None)


def _always(answer: Any, n: int, fixed: Fixed) -> Any:
    return answer


def mistakes(*, counting: bool) -> Iterator[tuple[str, Solver]]:
    """(name, solver) for every modelled form of every mistake, its usual form first."""
    for name, forms in _WRONG_SEARCHES.items():
        for form, right_to_left, looks_ahead in product(forms, (False, True), (False, True)):
            wrong = Backtracking(**form, right_to_left=right_to_left, looks_ahead=looks_ahead)
            yield name, wrong.count if counting else wrong.solve
    yield "queen-attacks-itself", partial(_always, 0 if counting else None)
    if counting:
        yield "stops-at-first", _count_to_one
