"""Sudoku by backtracking, rightly or with one mistake. A grid is 81 cells by rows, with 0 for an
empty one."""

from collections.abc import Iterator, Sequence

UNITS = {
    "row": [[9 * row + column for column in range(9)] for row in range(9)],
    "column": [[9 * row + column for row in range(9)] for column in range(9)],
    "box": [
        [9 * (top + row) + left + column for row in range(3) for column in range(3)]
        for top in (0, 3, 6)
        for left in (0, 3, 6)
    ],
}


class Search:
    """Fills the empty cells in order. It ignores the `unchecked` kind of unit, and without `undo`
    leaves a digit in place when it backs up. It raises `TimeoutError` after `most_steps`."""

    def __init__(self, unchecked: str = "", undo: bool = True, most_steps: int = 4000) -> None:
        units = [unit for kind, each in UNITS.items() if kind != unchecked for unit in each]
        self._peers = [{c for unit in units if cell in unit for c in unit} for cell in range(81)]
        self._undo, self._most_steps = undo, most_steps

    def solutions(self, given: Sequence[int], *, backwards: bool = False) -> Iterator[list[int]]:
        grid, steps = list(given), 0

        def extend() -> Iterator[list[int]]:
            nonlocal steps
            if (steps := steps + 1) > self._most_steps:
                raise TimeoutError
            if 0 not in grid:
                yield list(grid)
                return
            cell = 80 - grid[::-1].index(0) if backwards else grid.index(0)
            for digit in sorted(set(range(1, 10)) - {grid[peer] for peer in self._peers[cell]}):
                grid[cell] = digit
                yield from extend()
                if self._undo:
                    grid[cell] = 0

        return extend()
