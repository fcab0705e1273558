"""What the two conventions of a tic-tac-toe search share.

It must not import the game in `worlds`, whose rules are what CS50's students are asked to write.
"""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Sequence
from typing import Any, TypeVar

from grader.contract.convention import Convention

S = TypeVar("S")

EMPTY_BOARD = "." * 9


class Report(tuple[Any, ...]):
    """An answer, and then what the child saw of the search. It prints as the answer alone."""

    def __repr__(self) -> str:
        return repr(self[0])


class SearchConvention(Convention[S]):
    # For each square, the move as the student's function returns it.
    moves: Sequence[object]
    # An expression for the move within a snippet's `answer`.
    move_in_a_snippet: str

    @abstractmethod
    def written(self, board: str) -> Any:
        """The board as the student writes it."""
