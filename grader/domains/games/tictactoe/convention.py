"""What the conventions of a tic-tac-toe search share."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple, TypeVar

from grader.contract.convention import Convention

S = TypeVar("S")

EMPTY_BOARD = "." * 9
NO_MOVE = -1


class Answer(NamedTuple):
    """
    square           `NO_MOVE` for None, and None for anything else that is no square
    visits, cuts     as `worlds.tictactoe.Game` counts them, which is the child's word
    still_searching  whether a search of the empty board was broken off
    boards           on a rung that is watched, those that were passed to some function
    """

    returned: Any = None
    value: float | None = None
    square: int | None = None
    visits: int = 0
    cuts: Collection[int] = ()
    still_searching: bool = False
    boards: Collection[str] = ()


class Report(tuple[Any, ...]):
    """An answer, and then what the child saw. It is printed as the answer alone."""

    def __repr__(self) -> str:
        return repr(self[0])


class SearchConvention(Convention[S]):
    # Each square, as the student's function gives it as a move.
    moves: Sequence[object]
    # In a snippet, the move within `answer`.
    move_in_a_snippet: str

    @abstractmethod
    def written(self, board: str) -> Any:
        """The board as the student writes it."""
