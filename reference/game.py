"""The game interface that solvers use, and a game played on an explicit tree."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, Protocol

MAX = "MAX"
MIN = "MIN"

State = Any
Move = Any
Answer = tuple[float, Move]


class Game(Protocol):
    def to_move(self, state: State, /) -> str: ...
    def actions(self, state: State, /) -> Sequence[Move]: ...
    def result(self, state: State, move: Move, /) -> State: ...
    def is_terminal(self, state: State, /) -> bool: ...
    def utility(self, state: State, /) -> float: ...
    def evaluate(self, state: State, /) -> float: ...


class GameNotOver(ValueError):
    """`utility` was asked about a game that has not finished."""


class TreeGame:
    """A state is a node's number, and the root is 0. `moves[node]` maps each move to its child.

    `values` holds a finished node's utility and any other node's estimate.
    """

    def __init__(
        self, players: Sequence[str], moves: Sequence[Mapping[str, int]], values: Sequence[float]
    ) -> None:
        self._players = players
        self._moves = moves
        self._values = values
        self._reads: dict[int, None] = {}

    @property
    def reads(self) -> tuple[int, ...]:
        """The nodes whose value was asked for, in order of first asking."""
        return tuple(self._reads)

    def to_move(self, state: int) -> str:
        return self._players[state]

    def actions(self, state: int) -> list[str]:
        return list(self._moves[state])

    def result(self, state: int, move: str) -> int:
        return self._moves[state][move]

    def is_terminal(self, state: int) -> bool:
        return not self._moves[state]

    def utility(self, state: int) -> float:
        if self._moves[state]:
            raise GameNotOver(state)
        return self.evaluate(state)

    def evaluate(self, state: int) -> float:
        self._reads[state] = None
        return self._values[state]
