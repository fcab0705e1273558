"""The rules of Connect Four. The grader plays by its own copy, so you need not hand this in.

A state is a tuple of 6 strings of 7 characters, top row first: state[row][column] is "X", "O"
or ".". X moves first and is MAX. A move is a column, from 0 to 6.
"""

from __future__ import annotations

from collections.abc import Iterable

State = tuple[str, ...]

ROWS, COLUMNS = 6, 7
WIN = 1_000_000

# Each of the 69 places for four in a row, as four (row, column) pairs.
LINES = tuple(
    tuple((row + step * down, column + step * right) for step in range(4))
    for down, right in ((0, 1), (1, 0), (1, 1), (1, -1))
    for row in range(ROWS - 3 * down)
    for column in range(COLUMNS)
    if 0 <= column + 3 * right < COLUMNS
)

_AS_BITS = {"X": bytes.maketrans(b"XO.", b"100"), "O": bytes.maketrans(b"XO.", b"010")}


class Game:
    start: State = ("." * COLUMNS,) * ROWS
    lines = LINES

    def to_move(self, state: State) -> str:
        return "MIN" if "".join(state).count(".") % 2 else "MAX"

    def actions(self, state: State) -> list[int]:
        if self.winner(state):
            return []
        return [column for column, cell in enumerate(state[0]) if cell == "."]

    def result(self, state: State, move: int) -> State:
        if move not in range(COLUMNS) or state[0][move] != ".":
            raise ValueError(f"{move!r} is not a column with room in it")
        row = ROWS - 1
        while state[row][move] != ".":
            row -= 1
        disc = "X" if self.to_move(state) == "MAX" else "O"
        return (*state[:row], state[row][:move] + disc + state[row][move + 1 :], *state[row + 1 :])

    def winner(self, state: State) -> str | None:
        # With a gap after each row, neighbours in a line lie 1, 7, 8 or 9 bits apart.
        cells = ".".join(state).encode()
        for disc, table in _AS_BITS.items():
            bits = int(cells.translate(table), 2)
            for step in (1, 7, 8, 9):
                pairs = bits & bits >> step
                if pairs & pairs >> 2 * step:
                    return disc
        return None

    def is_terminal(self, state: State) -> bool:
        return "." not in state[0] or self.winner(state) is not None

    def utility(self, state: State) -> int:
        if winner := self.winner(state):
            return WIN if winner == "X" else -WIN
        if "." in state[0]:
            raise ValueError("this state has no utility, as the game is not over")
        return 0

    def after(self, moves: Iterable[int | str]) -> State:
        """The state that these moves reach from the start, as in `game.after("3342")`."""
        state = self.start
        for move in moves:
            state = self.result(state, int(move))
        return state
