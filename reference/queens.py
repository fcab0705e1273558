"""N-Queens by backtracking. A board lists each row's column; everything counts from 0."""

from collections.abc import Iterator, Sequence

Board = list[int]
Fixed = Sequence[tuple[int, int]]


def placements(n: int, fixed: Fixed = ()) -> Iterator[Board]:
    """Every safe way to fill the top rows that backtracking meets, from the empty board on.

    A queen's square is named three times: by its column and by its two diagonals.
    """
    required = dict(fixed)
    columns: set[int] = set()
    falling: set[int] = set()
    rising: set[int] = set()

    def extend(board: Board) -> Iterator[Board]:
        yield board
        row = len(board)
        if row == n:
            return
        for column in [required[row]] if row in required else range(n):
            if column in columns or row - column in falling or row + column in rising:
                continue
            columns.add(column)
            falling.add(row - column)
            rising.add(row + column)
            yield from extend([*board, column])
            columns.remove(column)
            falling.remove(row - column)
            rising.remove(row + column)

    return extend([])


def solutions(n: int, fixed: Fixed = ()) -> Iterator[Board]:
    """Every full board that keeps the fixed (row, column) queens, in lexicographic order."""
    return (board for board in placements(n, fixed) if len(board) == n)


def solve(n: int, fixed: Fixed = ()) -> Board | None:
    return next(solutions(n, fixed), None)


def count_solutions(n: int, fixed: Fixed = ()) -> int:
    return sum(1 for _ in solutions(n, fixed))
