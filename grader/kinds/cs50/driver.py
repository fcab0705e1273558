"""Calls the student's functions on boards, which travel as nine characters in reading order.

Every call gets a board of its own. Nothing here knows a rule of the game.
"""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator, Mapping, Set
from contextlib import contextmanager, suppress
from copy import deepcopy
from itertools import islice
from typing import Any

SQUARES = [(row, column) for row in range(3) for column in range(3)]
OFF_THE_BOARD = [(3, 0), (0, 3), (-1, 0), (0, -1)]
RAISED = "raised"
# Calls and returns that a search of the empty board may make before it is left at that.
_PATIENCE = 200_000


def as_lists(board: str) -> list[list[str | None]]:
    cells = [None if mark == "." else mark for mark in board]
    return [cells[:3], cells[3:6], cells[6:]]


def as_text(value: Any) -> Any:
    """A board as nine characters, and anything else in a list, so that it cannot pass for one."""
    with suppress(TypeError, KeyError):
        rows = [[_MARKS[cell] for cell in islice(row, 4)] for row in islice(value, 4)]
        if list(map(len, rows)) == [3, 3, 3]:
            return "".join(map("".join, rows))
    return [value]


_MARKS = {"X": "X", "O": "O", None: "."}


def _aside(module: Any, function: str, board: str) -> Any:
    """What another of the student's functions says. Its faults belong to its own task."""
    try:
        answer = getattr(module, function)(as_lists(board))
        return bool(answer) if function == "terminal" else answer
    except Exception:
        return RAISED


def _initial_state(module: Any, function: Any, board: str) -> Any:
    """The board, and how many squares the first move on it marks."""
    first, marked = as_text(function()), 1
    with suppress(Exception):
        marked = 9 - as_text(module.result(function(), (0, 0))).count(".")
    return first, marked == 3


def _actions(module: Any, function: Any, board: str) -> Any:
    moves = function(as_lists(board))
    return list(islice(moves, 20)) if isinstance(moves, Set | Iterator) else moves, isinstance(
        moves, Set
    )


def _result(module: Any, function: Any, board: str) -> Any:
    """For each move, what came back and, if it was changed, what became of the argument."""
    outcomes, original = [], as_lists(board)
    for index, move in enumerate(SQUARES + OFF_THE_BOARD):
        argument = as_lists(board)
        try:
            returned = as_text(function(argument, move))
        except Exception:
            if board[index : index + 1] == ".":
                raise
            returned = RAISED
        outcomes.append([returned] if argument == original else [returned, as_text(argument)])
    return outcomes, _aside(module, "player", board)


def _plain(module: Any, function: Any, board: str) -> Any:
    return function(as_lists(board)), None


def _terminal(module: Any, function: Any, board: str) -> Any:
    return bool(function(as_lists(board))), _aside(module, "winner", board)


def _utility(module: Any, function: Any, board: str) -> Any:
    return function(as_lists(board)), _aside(module, "winner", board)


# Each gives the answer for one board, and one more thing that the judge needs to know.
_OBSERVERS: dict[str, Callable[[Any, Any, str], Any]] = {
    "initial_state": _initial_state,
    "player": _plain,
    "actions": _actions,
    "result": _result,
    "winner": _plain,
    "terminal": _terminal,
    "utility": _utility,
}


class _StillSearching(BaseException):
    pass


def _briefly(function: Any, board: str) -> tuple[Any, bool]:
    """Any first move is right, and a plain search takes many seconds to find that out. So only
    a shortcut is waited for. Counting calls, not time, makes the outcome repeat."""
    events = 0

    def count(*_: object) -> None:
        nonlocal events
        events += 1
        if events == _PATIENCE:
            raise _StillSearching

    move = None
    sys.setprofile(count)
    try:
        move = function(as_lists(board))
    except BaseException:
        if events < _PATIENCE:
            raise
    finally:
        sys.setprofile(None)
    return move, events >= _PATIENCE


@contextmanager
def _shielded_from_result(module: Any) -> Iterator[None]:
    """A `result` that changes its argument is handed copies, so that the search stands alone."""
    result, board = getattr(module, "result", None), as_lists("." * 9)
    with suppress(Exception):
        module.result(board, (0, 0))
    if result is None or board == as_lists("." * 9):
        yield
        return
    module.result = lambda board, *rest, **named: result(deepcopy(board), *rest, **named)
    try:
        yield
    finally:
        module.result = result


def _minimax(module: Any, function: Any, board: str) -> tuple[Any, bool]:
    return _briefly(function, board) if board == "." * 9 else (function(as_lists(board)), False)


def call(module: Any, task: Mapping[str, Any], visible: Any, read: Callable[[int], float]) -> Any:
    function, options = getattr(module, task["function"]), task["options"]
    if options["role"] != "minimax":
        return [_OBSERVERS[options["role"]](module, function, board) for board in visible]
    board, questions = visible
    if not options["follow_through"]:
        return *_minimax(module, function, board), []
    with _shielded_from_result(module):
        answer = _minimax(module, function, board)
    return *answer, [_aside(module, *question) for question in questions]
