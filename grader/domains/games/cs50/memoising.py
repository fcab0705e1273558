"""A search meets each board many times. Where it is pure, its own first answer serves for the rest.

This runs in the child, on a `PureCopy`. Whenever that gives no answer, the student's own function
is called as if nothing had happened. So errors, and whatever is shown, come from the original.
"""

from __future__ import annotations

import ast
import random
from collections.abc import Callable, Sequence
from pickle import dumps, loads
from time import perf_counter
from types import CellType, FunctionType, ModuleType
from typing import Any, NamedTuple

from grader.domains.games.cs50.pure_copy import GaveUp, PureCopy, defaults_of, is_constant

_LONGEST_KEY, _MOST_ANSWERS = 1000, 100_000
# After this many calls whose answers could not be kept, the copy is only a slower original.
_MOST_NOT_KEPT = 2000


class NoAnswer(Exception):
    pass


class _Known(NamedTuple):
    """A call's answer, and how long the call would take unaided."""

    pickled: bytes
    seconds: float


class MemoisedSearch:
    """For one import of the student's file. See `PureCopy` for `trusted`."""

    def __init__(self, module: ModuleType, statements: Sequence[ast.stmt], trusted: str) -> None:
        self._answers: dict[tuple[tuple[int, ...], bytes], _Known] = {}
        self._seconds_saved = self._limit = 0.0
        self._not_kept, self._is_usable = 0, True
        try:
            self._copy = PureCopy(module, statements, self._memoised, trusted)
            self._at_first = dumps(self._copy.variables()[0])
        except Exception:
            self._is_usable = False

    def answer(self, function: Any, board: Any, seconds: float) -> Any:
        """What `function(board)` returns, or else `NoAnswer`. That is also raised once `seconds`
        have been saved, so that code which is too slow still runs out of time."""
        if not (self._is_usable and self._has_kept_nothing()):
            raise NoAnswer
        copy = self._copy
        self._seconds_saved, self._limit = 0, seconds
        copy.has_given_up = copy.has_printed = False
        copy.random.setstate(random.getstate())
        try:
            answer = copy.functions[function](board)
        except BaseException:
            raise NoAnswer from None
        if copy.has_given_up or not self._has_kept_nothing():
            raise NoAnswer
        if copy.has_printed:
            print("(What the code printed on this board was not kept.)")
        return answer

    def _has_kept_nothing(self) -> bool:
        """Whether the global variables of both are as they were."""
        self._is_usable &= all(_pickled(each) == self._at_first for each in self._copy.variables())
        return self._is_usable

    def _memoised(self, function: FunctionType) -> Callable[..., Any]:
        """An answer is kept if the call changed nothing that it could read, and left nothing to
        chance."""
        answers, scope = self._answers, None

        def memoised(*arguments: Any, **named: Any) -> Any:
            nonlocal scope
            # Not before the first call, as a nested function may use one that is defined after it.
            scope = scope or _Scope(function, self._copy)
            if not (key := _pickled([arguments, named, scope.values()])):
                self._stop()
            if known := answers.get((scope.key, key)):
                self._seconds_saved += known.seconds
                if self._seconds_saved > self._limit:
                    self._copy.give_up()
                return loads(known.pickled)
            started, draws = self._seconds_unaided(), self._copy.random.draws
            answer = function(*arguments, **named)
            seconds, inputs = self._seconds_unaided() - started, [arguments, named, scope.values()]
            if self._copy.has_given_up:
                raise GaveUp
            is_pure = _pickled(inputs) == key and self._copy.random.draws == draws
            if is_pure and len(answers) < _MOST_ANSWERS and _can_be_copied(answer, inputs):
                answers[scope.key, key] = _Known(dumps(answer), seconds)
            else:
                self._not_kept += 1
                if self._not_kept > _MOST_NOT_KEPT:
                    self._stop()
            return answer

        vars(memoised)["__wrapped__"] = function
        return memoised

    def _seconds_unaided(self) -> float:
        return perf_counter() + self._seconds_saved

    def _stop(self) -> None:
        self._is_usable = False
        self._answers.clear()
        self._copy.give_up()


class _Scope:
    """What a function can read besides its arguments: the global variables, and the variables and
    default values of the nested functions that it reaches."""

    def __init__(self, function: FunctionType, copy: PureCopy) -> None:
        functions, self._copy = [function], copy
        self._cells: list[CellType] = []
        for each in functions:
            for name, cell in zip(each.__code__.co_freevars, each.__closure__ or (), strict=True):
                held = getattr(cell.cell_contents, "__wrapped__", cell.cell_contents)
                if type(held) is FunctionType and held.__name__ == name:
                    functions += [] if held in functions else [held]
                elif name in copy.names_read:
                    self._cells.append(cell)
        self._defaults = [value for each in functions for value in defaults_of(each)]
        # The copy's code outlives its answers, and is slow to hash.
        self.key = tuple(id(each.__code__) for each in functions)

    def values(self) -> list[Any]:
        held = [cell.cell_contents for cell in self._cells] if self._cells else ()
        return [*self._copy.changeable(), *self._defaults, *held]


def _can_be_copied(answer: Any, inputs: Any) -> bool:
    """The caller may change an answer, so a copy will not do for one that is part of the inputs."""
    if is_constant(answer):
        return True
    together = _pickled([inputs, answer])
    return bool(together) and together == _pickled([inputs, loads(dumps(answer))])


def _pickled(inputs: Any) -> bytes:
    """Empty if they are too large or strange to be a key. A pickle tells 1 from True, one order of
    a set from another, and a row that is shared from one that is repeated."""
    try:
        pickled = dumps(inputs)
    except Exception:
        return b""
    return pickled if len(pickled) <= _LONGEST_KEY else b""
