"""CS50's tic-tac-toe: a function for each rule, and `minimax`, all on lists of lists.

Boards travel as nine characters in reading order, and every call gets one of its own.
"""

from __future__ import annotations

import ast
import sys
from collections.abc import Callable, Iterator, Sequence, Set
from contextlib import suppress
from copy import deepcopy
from functools import cache, lru_cache
from itertools import islice
from types import FrameType, ModuleType
from typing import Any, NamedTuple

from grader.contract.convention import Convention, Source
from grader.core.case import Case
from grader.domains.games.cs50.memoising import MemoisedSearch, NoAnswer
from grader.domains.games.cs50.pure_copy import holds_nothing
from grader.domains.games.settings import Cs50Settings
from grader.sandbox.child.world import Ask, World

EMPTY_BOARD = "." * 9
SQUARES = [(row, column) for row in range(3) for column in range(3)]
# `result` is given every square, and four moves off the board.
MOVES_TRIED = [*SQUARES, (3, 0), (0, 3), (-1, 0), (0, -1)]
RAISED = "raised"
# Added to a diagnostic case's board, this asks the child to note which boards the search reaches.
WATCHED = "?"
# A search of the empty board is stopped after this many calls and returns.
_MOST_EVENTS = 200_000
# A search of a smaller board is over before memoising it would pay.
_FEWEST_MOVES_MEMOISED = 5
_MARKS = {"X": "X", "O": "O", None: "."}


def as_lists(board: str) -> list[list[str | None]]:
    cells = [None if mark == "." else mark for mark in board]
    return [cells[:3], cells[3:6], cells[6:9]]


def as_text(value: Any) -> Any:
    """A board as nine characters, and anything else in a list, so that it cannot pass for one."""
    try:
        (a, b, c), (d, e, f), (g, h, i) = value
        return _text_of((a, b, c, d, e, f, g, h, i))
    except (TypeError, ValueError, KeyError):
        return [value]


@cache
def _text_of(cells: tuple[Any, ...]) -> str:
    return "".join(_MARKS[cell] for cell in cells)


class Report(tuple[Any, ...]):
    """An answer, and then what the child saw of the search. It prints as the answer alone."""

    def __repr__(self) -> str:
        return repr(self[0])


class _Cs50Convention(Convention[Cs50Settings]):
    not_tried = ("minimax",)

    def may_stop_demo(self, variables: dict[str, Any]) -> bool:
        """Not if it might be filling a table that later calls rely on."""
        return holds_nothing(variables, trusted=__name__)


class Cs50Search(_Cs50Convention):
    """The child reports the move, whether the search was stopped, and any boards that it noted."""

    def call(self, function: Any, world: World) -> Any:
        if world.visible == EMPTY_BOARD:
            return _briefly(function, world.visible)
        if sys.gettrace() is None:
            if world.visible.endswith(WATCHED):
                return _watching(function, world.visible)
            if world.statements and world.visible.count(".") >= _FEWEST_MOVES_MEMOISED:
                with suppress(NoAnswer):
                    search = _memoised(world.module, tuple(world.statements))
                    move = search.answer(function, as_lists(world.visible), world.seconds)
                    return Report((move, False, []))
        return Report((function(as_lists(world.visible)), False, []))

    def call_source(self, case: Case) -> Source:
        return Source(f"{self.task.callee}({as_lists(case.visible)})")


@lru_cache(maxsize=1)
def _memoised(module: ModuleType, statements: Sequence[ast.stmt]) -> MemoisedSearch:
    """It trusts this module's stand-ins."""
    return MemoisedSearch(module, statements, __name__)


def _watching(function: Any, board: str) -> Report:
    """Notes each board that is the first argument of a call."""
    boards: dict[str, None] = {}

    def note(frame: FrameType, *_: object) -> None:
        if not (names := frame.f_code.co_varnames):
            return
        first: Any = frame.f_locals.get(names[0])
        is_nested = type(first) in (list, tuple) and set(map(type, first)) <= {list, tuple}
        if is_nested and type(text := as_text(first)) is str:
            boards[text] = None

    sys.settrace(note)
    try:
        move = function(as_lists(board))
    finally:
        sys.settrace(None)
    return Report((move, False, list(boards)))


class _StillSearching(BaseException):
    pass


def _briefly(function: Any, board: str) -> Report:
    """Any first move is right, and a plain search takes many seconds to find that out. So only
    a shortcut is waited for. Counting calls, not time, makes the outcome repeat."""
    events = 0

    def count(*_: object) -> None:
        nonlocal events
        events += 1
        if events == _MOST_EVENTS:
            raise _StillSearching

    move = None
    sys.setprofile(count)
    try:
        move = function(as_lists(board))
    except BaseException:
        if events < _MOST_EVENTS:
            raise
    finally:
        sys.setprofile(None)
    return Report((move, events >= _MOST_EVENTS, []))


class Cs50Rule(_Cs50Convention):
    """A case is a batch of boards. For each, the child reports the answer and one detail that
    the judge needs and plain data would lose, such as whether the moves came as a set."""

    def call(self, function: Any, world: World) -> Any:
        observe = _OBSERVERS.get(self.settings.role, _plain)
        return [observe(world.module, function, board) for board in world.visible]

    def call_source(self, case: Case) -> Source:
        function, boards = self.task.callee, list(map(as_lists, case.visible))
        if self.settings.role == "initial_state":
            return Source(f"{function}()")
        if self.settings.role == "result":
            moves = "for i in range(3) for j in range(3) if board[i][j] is None"
            return Source(f"[{function}(board, (i, j)) for board in {boards} {moves}]")
        return Source(f"[{function}(board) for board in {boards}]")

    def stand_in(self, own: Any, ask: Ask) -> Callable[..., Any]:
        role = self.settings.role
        takes = {"initial_state": 0, "result": 2}.get(role, 1)
        rules_of = cache(lambda board: BoardRules(*ask(board[:3])[board]))

        def stand_in(*arguments: Any, **named: Any) -> Any:
            board = as_text(arguments[0]) if arguments else EMPTY_BOARD
            try:
                is_usual = type(board) is str and len(arguments) == takes and not named
                rules = rules_of(board if is_usual else "")
            except LookupError:  # The handout says nothing of such a call.
                return own(*arguments, **named)
            # Where the handout leaves the answer open, callers may rely on the student's own.
            if role in (("player", "actions", "result") if rules.terminal else ("utility",)):
                with suppress(Exception):
                    return own(*deepcopy(arguments))
            if role == "actions":
                return _collection_like(own, board)(rules.actions)
            right = getattr(rules, role)
            return right(*arguments) if callable(right) else right

        return stand_in


@cache
def _collection_like(actions: Any, board: str) -> Any:
    """A search that indexes or shuffles the student's list of moves must still get a list."""
    with suppress(Exception):
        if type(actions(as_lists(board))) is list:
            return list
    return set


class BoardRules(NamedTuple):
    """What the rules say of one board. The grader serves these to stand-ins."""

    player: str
    actions: Sequence[tuple[int, int]]
    winner: str | None
    terminal: bool
    utility: int

    def initial_state(self) -> Any:
        return as_lists(EMPTY_BOARD)

    def result(self, board: Any, move: Any) -> Any:
        if tuple(move) not in self.actions:
            raise ValueError(f"{move} is not a legal move")
        after = list(map(list, board))
        after[move[0]][move[1]] = self.player
        return after


def _initial_state(module: Any, function: Any, board: str) -> Any:
    """The board, and whether the first move on it marks a whole column."""
    first, marked = as_text(function()), 1
    with suppress(Exception):
        marked = 9 - as_text(module.result(function(), (0, 0))).count(".")
    return first, marked == 3


def _actions(module: Any, function: Any, board: str) -> Any:
    moves = function(as_lists(board))
    listed = list(islice(moves, 20)) if isinstance(moves, Set | Iterator) else moves
    return listed, isinstance(moves, Set)


def _result(module: Any, function: Any, board: str) -> Any:
    """For each move, what came back and, if it was changed, what became of the argument. If each
    move has just one word, they go as one string, which is far quicker to send."""
    top, middle, bottom = original = as_lists(board)
    outcomes = []
    for index, move in enumerate(MOVES_TRIED):
        argument = [top.copy(), middle.copy(), bottom.copy()]
        try:
            returned = as_text(function(argument, move))
        except Exception:
            if board[index : index + 1] == ".":
                raise
            returned = RAISED
        outcomes.append([returned] if argument == original else [returned, as_text(argument)])
    words = [each[0] for each in outcomes if len(each) == 1 and type(each[0]) is str]
    return " ".join(words) if len(words) == len(outcomes) else outcomes, None


def _terminal(module: Any, function: Any, board: str) -> Any:
    return bool(function(as_lists(board))), None


def _plain(module: Any, function: Any, board: str) -> Any:
    return function(as_lists(board)), None


_OBSERVERS = {
    "initial_state": _initial_state,
    "actions": _actions,
    "result": _result,
    "terminal": _terminal,
}
