"""The rules of tic-tac-toe. The grader plays by its own copy, so you need not hand this in.

    game = Game("XO. .X. ...")
    print(alphabeta(game, game.start), len(game.visited))

A board is written row by row from the top. X moves first and is MAX.
"""

from __future__ import annotations

from itertools import count

MOVES = (
    *("top-left", "top", "top-right"),
    *("left", "centre", "right"),
    *("bottom-left", "bottom", "bottom-right"),
)
LINES = ((0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6))

_game_numbers = count(1)


class IllegalMove(ValueError):
    pass


class GameNotOver(ValueError):
    pass


def spaced(board: str) -> str:
    return f"{board[:3]} {board[3:6]} {board[6:]}"


class State:
    """Within one game, there is one state for each board, however it was reached."""

    __slots__ = ("_board", "_game_number", "_next", "_payoff", "_player")

    def __init__(self, board: str, game_number: int) -> None:
        self._board, self._game_number = board, game_number
        self._player, mark = ("MAX", "X") if board.count(".") % 2 else ("MIN", "O")
        won = [board[a] for a, b, c in LINES if "." != board[a] == board[b] == board[c]]
        self._payoff = ("X" in won) - ("O" in won)
        self._next = {
            move: board[:square] + mark + board[square + 1 :]
            for square, move in enumerate(MOVES)
            if board[square] == "." and not won
        }

    def __repr__(self) -> str:
        return f"<state {spaced(self._board)} of game {self._game_number}>"

    def __hash__(self) -> int:
        return hash((self._board, self._game_number))

    def __lt__(self, other: State) -> bool:
        return self._board < other._board

    def __copy__(self) -> State:
        return self

    def __deepcopy__(self, memo: object) -> State:
        return self


class Game:
    """`visited` holds each board that was moved from, or whose payoff was asked for."""

    def __init__(self, board: str = "... ... ...") -> None:
        self.start = State(board.replace(" ", ""), next(_game_numbers))
        self.visited: set[str] = set()
        self._states = {self.start._board: self.start}

    def __deepcopy__(self, memo: object) -> Game:
        return self

    def to_move(self, state: State) -> str:
        return state._player

    def actions(self, state: State) -> list[str]:
        return list(state._next)

    def result(self, state: State, move: str) -> State:
        if not isinstance(move, str) or move not in state._next:
            raise IllegalMove(f"{move!r} is not a move in {state}; try {self.actions(state)}")
        self.visited.add(state._board)
        board = state._next[move]
        if board not in self._states:
            self._states[board] = State(board, state._game_number)
        return self._states[board]

    def is_terminal(self, state: State) -> bool:
        return not state._next

    def utility(self, state: State) -> int:
        if state._next:
            raise GameNotOver(f"{state} has no utility, as the game is not over there")
        self.visited.add(state._board)
        return state._payoff

    def evaluate(self, state: State) -> int:
        return 0 if state._next else self.utility(state)
