"""Sensible Connect Four evaluations, each resting on a different idea. All are X's view.

A state is six strings of "X", "O" and ".", top row first, and `game.lines` lists every place
for four in a row.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from operator import itemgetter
from typing import Any

State = Sequence[str]
Evaluation = Callable[[Any, State], float]
Line = tuple[tuple[int, int], ...]


@cache
def _reader(lines: tuple[Line, ...]) -> Callable[[str], Any]:
    return itemgetter(*(7 * row + column for line in lines for row, column in line))


def _open_lines(game: Any, state: State) -> Iterator[tuple[int, int]]:
    """For lines that only one player has entered: that player's sign, and how many discs."""
    cells = iter(_reader(game.lines)("".join(state)))
    for line in zip(cells, cells, cells, cells, strict=True):
        if "O" not in line:
            yield 1, line.count("X")
        elif "X" not in line:
            yield -1, line.count("O")


@cache
def _lines_through(lines: tuple[Line, ...]) -> list[int]:
    counts = Counter(square for line in lines for square in line)
    return [counts[square] for square in sorted(counts)]


def weighted_lines(game: Any, state: State) -> float:
    return sum(sign * (0, 1, 10, 50, 0)[discs] for sign, discs in _open_lines(game, state))


def open_lines(game: Any, state: State) -> float:
    """The textbook's function for tic-tac-toe: lines still open to X, less those open to O."""
    return sum(sign for sign, discs in _open_lines(game, state) if discs)


def twos_and_threes(game: Any, state: State) -> float:
    return sum(sign * (0, 0, 1, 3, 0)[discs] for sign, discs in _open_lines(game, state))


def threes_and_centre(game: Any, state: State) -> float:
    centre = [row[3] for row in state]
    threes = sum(sign for sign, discs in _open_lines(game, state) if discs == 3)
    return 5 * threes + 3 * (centre.count("X") - centre.count("O"))


def square_table(game: Any, state: State) -> float:
    """A disc is worth the number of lines through its square."""
    squares = zip("".join(state), _lines_through(game.lines), strict=True)
    return sum(worth if cell == "X" else -worth for cell, worth in squares if cell != ".")


def with_utility(estimate: Evaluation) -> Evaluation:
    def evaluate(game: Any, state: State) -> float:
        value: float = game.utility(state) if game.is_terminal(state) else estimate(game, state)
        return value

    return evaluate


SENSIBLE: dict[str, Evaluation] = {
    "weighted lines": with_utility(weighted_lines),
    "open lines": with_utility(open_lines),
    "twos and threes": with_utility(twos_and_threes),
    "threes and the centre": with_utility(threes_and_centre),
    "a table of squares": with_utility(square_table),
}
