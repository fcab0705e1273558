"""The interface of a course's own game."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import Any


class Game(ABC):
    """Two players, no chance and nothing hidden. States and moves may be any objects. No method
    may change its arguments, and each must give the same answer every time."""

    start: Any

    @abstractmethod
    def to_move(self, state: Any) -> str:
        """Either "MAX" or "MIN". A side may move twice running."""

    @abstractmethod
    def actions(self, state: Any) -> Iterable[Any]:
        """At least one move, unless the game is over. A pass can be a move, such as None."""

    @abstractmethod
    def result(self, state: Any, move: Any) -> Any: ...

    @abstractmethod
    def is_terminal(self, state: Any) -> bool: ...

    @abstractmethod
    def utility(self, state: Any) -> float:
        """MAX's payoff in a finished game."""

    def evaluate(self, state: Any) -> float:
        """An estimate for MAX. In a search task, the grader serves its own in place of this."""
        return self.utility(state) if self.is_terminal(state) else 0

    def key(self, state: Any) -> Any:
        """States with equal keys are the same position."""
        return state

    def draw(self, state: Any) -> Sequence[Sequence[object]] | None:
        """Rows of cells, from the top. An empty cell is None, "", " " or "."."""
        return None
