"""What a snippet asserts of an answer. Right code passes in whichever form it gives its board."""

from __future__ import annotations

from collections.abc import Sequence

from grader.contract.convention import Source
from grader.domains.queens.boards import Square

_QUEENS_ON = '''def queens_on(board):
    """Each queen's (row, column), from 0, whichever form the board has."""
    if isinstance(board, dict):
        board = list(board.values() if str in map(type, board) else board.items())
    rows = board.strip().splitlines() if isinstance(board, str) else board
    rows = list(rows) if hasattr(rows, "__iter__") else []
    sized = [row for row in rows if hasattr(row, "__len__")]
    if 0 < len(sized) < len(rows):  # as in (True, board)
        return [] if any(row is False for row in rows) else queens_on(sized[-1])
    if any(len(row) != 2 for row in sized):
        grid = [[cell for cell in row if cell not in (*" |,",)] for row in rows]
        marks = (1, *"1Qq", chr(0x265B), chr(0x2655))  # the last two are chess queens
        return [(r, c) for r, row in enumerate(grid) for c, cell in enumerate(row) if cell in marks]
    numbers = [number for pair in sized for number in pair] or rows
    first = int(len(rows) in numbers and 0 not in numbers)
    if any(not hasattr(number, "real") for number in numbers):
        return []
    return [(r - first, c - first) for r, c in sized or enumerate(rows, first)]

'''
_SAYS_NONE = """def says_none(answer):
    parts = answer.values() if isinstance(answer, dict) else answer
    parts = parts if isinstance(answer, (tuple, list, dict)) else [answer]
    return any(part is None or part is False for part in parts) or str(answer) in ("[]", "[-1]")

"""


def for_a_board(
    source: Source, solvable: bool, n: int, fixed: Sequence[Square], place: str
) -> Source:
    """`place` is the subscript at which the student's answer holds the board, if it does."""
    if not solvable:
        check = 'says_none(answer), "there is no solution"'
        return source._replace(setup=[_SAYS_NONE, *source.setup], checks=[check])
    # `queens_on` finds the board in a tuple, but cannot choose among the keys of a dict.
    key = place if place.startswith("['") else ""
    checks = _solves(f"queens_on(answer{key})", n, fixed)
    return source._replace(setup=[_QUEENS_ON, *source.setup], checks=checks)


def for_no_queens(source: Source) -> Source:
    """Where there is no solution, a board that was passed in may be left empty."""
    check = 'says_none(answer) or not queens_on(answer), "there is no solution"'
    return source._replace(setup=[_QUEENS_ON, _SAYS_NONE, *source.setup], checks=[check])


def for_a_printed_board(source: Source, solvable: bool, n: int, fixed: Sequence[Square]) -> Source:
    found = f"reading.queens(answer, {n})"
    if not solvable:
        return source._replace(checks=[f'not {found}, "there is no solution"'])
    return source._replace(
        checks=[f'{found}, "no board was printed"', *_solves(f"{found}[-1]", n, fixed)]
    )


def _solves(found: str, n: int, fixed: Sequence[Square]) -> list[str]:
    """In the order of `boards.fault`, so that the one which fails is the one on the page."""
    return [
        f'len(queens := {found}) == {n}, "the board does not have {n} queens"',
        *(f'{test}, "{message}"' for test, message in _tests(n, fixed)),
    ]


def are_all_solutions(found: str, count: int, n: int, fixed: Sequence[Square]) -> list[str]:
    tests = [(f"len(queens) == {n}", f"a board does not have {n} queens"), *_tests(n, fixed)]
    return [
        f'(boards := {found}) is not None, "there is no list of boards"',
        *(f'all({test} for queens in boards), "{message}"' for test, message in tests),
        'len(set(map(frozenset, boards))) == len(boards), "a board is repeated"',
        f'len(boards) == {count}, "the number of solutions is {count}"',
    ]


def for_every_board(
    source: Source, count: int, n: int, fixed: Sequence[Square], place: str
) -> Source:
    listed = f"[queens_on(board) for board in answer{place}]"
    found = f"{listed} if hasattr(answer, '__iter__') else None if answer else []"
    checks = are_all_solutions(found, count, n, fixed)
    return source._replace(setup=[_QUEENS_ON, *source.setup], checks=checks)


def _tests(n: int, fixed: Sequence[Square]) -> list[tuple[str, str]]:
    lines = "zip(*((r, c, r + c, r - c) for r, c in queens))"
    return [
        (f"all(0 <= r < {n} and 0 <= c < {n} for r, c in queens)", "a queen is off the board"),
        (f"all(len(set(lines)) == {n} for lines in {lines})", "two queens attack each other"),
        *([(f"set(queens) >= {set(fixed)}", "a fixed queen is missing")] if fixed else []),
    ]
