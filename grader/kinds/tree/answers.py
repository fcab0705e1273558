"""Reading what a search returned."""

from __future__ import annotations

from typing import Any, NamedTuple

# Stands for a state, say, returned for the move. That is not the same mistake as None.
NOT_A_MOVE = ""


class Answer(NamedTuple):
    """`form` is "pair", "swapped", "value", "move" or "other". A value that is no number is
    None, and `move` is kept as a number where it was one. `pruned` is the count
    that the search reports."""

    form: str
    value: float | None = None
    move: str | int | None = None
    pruned: float | None = None


def _is_number(value: Any) -> bool:
    return type(value) in (int, float) and value == value


def read_answer(returned: Any) -> Answer:
    if type(returned) is list and len(returned) == 2:
        first, second = returned
        if type(first) is str and _is_number(second):
            return Answer("swapped", second, first)
        move = second if second is None or type(second) in (str, int) else NOT_A_MOVE
        return Answer("pair", first if _is_number(first) else None, move)
    if _is_number(returned):
        return Answer("value", returned)
    return Answer("move", None, returned) if type(returned) is str else Answer("other")
