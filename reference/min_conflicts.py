"""N-Queens by local search: move a queen that is under attack to its least attacked square."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence

from reference.queens import Board, Fixed

# Picks one of several equally good numbers.
Pick = Callable[[Sequence[int]], int]


def min_conflicts(n: int, fixed: Fixed, pick: Pick, steps: int) -> tuple[Board, bool]:
    """The board after at most `steps` moves, and whether it is a solution."""
    required = dict(fixed)
    board = [0] * n
    columns: Counter[int] = Counter()
    falling: Counter[int] = Counter()
    rising: Counter[int] = Counter()

    def count(row: int, change: int) -> None:
        columns[board[row]] += change
        falling[row - board[row]] += change
        rising[row + board[row]] += change

    def on_lines(row: int, column: int) -> int:
        return columns[column] + falling[row - column] + rising[row + column]

    def place(row: int) -> None:
        attacks = [on_lines(row, column) for column in range(n)]
        fewest = min(attacks)
        best = [column for column in range(n) if attacks[column] == fewest]
        board[row] = required[row] if row in required else pick(best)
        count(row, +1)

    free = [row for row in range(n) if row not in required]
    for row in (*required, *free):
        place(row)
    for step in range(steps + 1):
        # A queen stands on each of its own three lines.
        attacked = [row for row in free if on_lines(row, board[row]) > 3]
        if not attacked or step == steps:
            break
        row = pick(attacked)
        count(row, -1)
        place(row)
    return board, not attacked
