"""A search meets each board many times. Where it is pure, its own first answer serves for the rest.

This runs in the child, on a `PureCopy`. Whenever that gives no answer, the student's own function
is called as if nothing had happened. So errors, and whatever is shown, come from the original.
"""

from __future__ import annotations

import ast
import random
from collections.abc import Callable, Sequence
from copy import deepcopy
from pickle import dumps
from time import perf_counter
from types import CellType, FunctionType, ModuleType
from typing import Any

from grader.domains.games.cs50.pure_copy import PureCopy, defaults_of, is_constant

_LONGEST_KEY, _DEEPEST = 2000, 50
# Memoising ends once answers fill this many bytes, or this many could not be kept.
_MOST_BYTES, _BYTES_PER_ANSWER, _MOST_NOT_KEPT = 30 << 20, 250, 2000


class NoAnswer(Exception):
    pass


class MemoisedSearch:
    """For one import of the student's file. See `PureCopy` for `trusted`."""

    def __init__(self, module: ModuleType, statements: Sequence[ast.stmt], trusted: str) -> None:
        # By call: its answer, and the seconds that it would take unaided.
        self._answers: dict[tuple[object, bytes], tuple[Any, float]] = {}
        self._seconds_saved = self._limit = 0.0
        self._bytes = self._not_kept = self._depth = 0
        try:
            self._copy = PureCopy(module, statements, self._memoised, trusted)
            self._at_first = dumps(self._copy.variables()[0])
            self._is_on = True
        except Exception:
            self._is_on = False

    def answer(self, function: Any, board: Any, seconds: float) -> Any:
        """What `function(board)` returns, or else `NoAnswer`. That is also raised once `seconds`
        have been saved, so that code which is too slow still runs out of time."""
        if not (self._is_on and self._is_like_the_original()):
            raise NoAnswer
        copy = self._copy
        self._seconds_saved, self._limit, copy.has_printed = 0, seconds, False
        copy.random.setstate(random.getstate())
        try:
            answer = copy.functions[function](board)
        except BaseException:
            raise NoAnswer from None
        if not self._is_like_the_original():
            raise NoAnswer
        if copy.has_printed:
            print("(What the code printed on this board was not kept.)")
        return answer

    def _is_like_the_original(self) -> bool:
        """Never again, once the copy has given up or a global variable of either has changed."""
        copy = self._copy
        copy.has_given_up |= any(_pickled(each) != self._at_first for each in copy.variables())
        return not copy.has_given_up

    def _memoised(self, function: FunctionType) -> Callable[..., Any]:
        scope = None

        def memoised(*arguments: Any, **named: Any) -> Any:
            nonlocal scope
            # Not before the first call, as a nested function may use one that comes after it.
            scope = scope or _Scope(function, self._copy)
            if self._depth == _DEEPEST:
                self._copy.give_up()  # The original's stack would run out in another place.
            self._depth += 1
            try:
                return self._call(function, scope, arguments, named)
            finally:
                self._depth -= 1

        vars(memoised)["__wrapped__"] = function
        return memoised

    def _call(self, function: FunctionType, scope: _Scope, arguments: Any, named: Any) -> Any:
        """An answer is kept if the call changed nothing that it could read, and drew no lots."""
        before = self._is_on and _pickled([arguments, named, scope.values()])
        if not before:
            self._is_on = False
            return function(*arguments, **named)
        if known := self._answers.get((scope.key, before)):
            answer, seconds = known
            self._seconds_saved += seconds
            if self._seconds_saved > self._limit:
                self._copy.give_up()
            return _copy_of(answer)
        started, draws = perf_counter() + self._seconds_saved, self._copy.random.draws
        answer = function(*arguments, **named)
        seconds = perf_counter() + self._seconds_saved - started
        inputs = [arguments, named, scope.values()]
        is_pure = _pickled(inputs) == before and self._copy.random.draws == draws
        if is_pure and _can_be_copied(answer, inputs):
            self._answers[scope.key, before] = _copy_of(answer), seconds
            self._bytes += len(before) + _BYTES_PER_ANSWER
        else:
            self._not_kept += 1
        self._is_on &= self._bytes < _MOST_BYTES and self._not_kept < _MOST_NOT_KEPT
        return answer


class _Scope:
    """What a function can read besides its arguments: the global variables, and the variables and
    default values of the nested functions that it reaches."""

    def __init__(self, function: FunctionType, copy: PureCopy) -> None:
        functions, self._copy = [function], copy
        self._cells: list[CellType] = []
        for each in functions:
            for name, cell in zip(each.__code__.co_freevars, each.__closure__ or (), strict=True):
                held = _held_by(cell)
                held = getattr(held, "__wrapped__", held)
                if type(held) is FunctionType and held.__name__ == name:
                    functions += [] if held in functions else [held]
                elif name in copy.names_read:
                    self._cells.append(cell)
        self._defaults = [value for each in functions for value in defaults_of(each)]
        # The copy's code outlives its answers, and is slow to hash.
        self.key = tuple(id(each.__code__) for each in functions)

    def values(self) -> list[Any]:
        return [*self._copy.changeable(), *self._defaults, *map(_held_by, self._cells)]


def _held_by(cell: CellType) -> Any:
    try:
        return cell.cell_contents
    except ValueError:
        return NotImplemented  # The variable has no value yet.


def _copy_of(answer: Any) -> Any:
    return answer if is_constant(answer) else deepcopy(answer)


def _can_be_copied(answer: Any, inputs: Any) -> bool:
    """The caller may change an answer, so a copy will not do for one that is part of the inputs."""
    if is_constant(answer):
        return True
    together = _pickled([inputs, answer])
    return bool(together) and together == _pickled([inputs, deepcopy(answer)])


def _pickled(inputs: Any) -> bytes:
    """Empty if they are too large or strange to be a key. A pickle tells 1 from True, one order of
    a set from another, and a row that is shared from one that is repeated."""
    try:
        pickled = dumps(inputs)
    except Exception:
        return b""
    return pickled if len(pickled) <= _LONGEST_KEY else b""
