"""Replays a game of the grader's, for the snippets in your feedback. You need not hand this in.

A move is named as Python prints it.
"""

from __future__ import annotations

import sys
import time
from abc import ABC, abstractmethod
from ast import literal_eval
from collections import deque
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence, Set
from contextlib import suppress
from copy import deepcopy
from dataclasses import fields, is_dataclass
from enum import Enum
from functools import lru_cache
from numbers import Number
from random import Random
from types import FunctionType, MethodType, ModuleType, SimpleNamespace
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


_SIMPLE = frozenset((int, float, bool, str, bytes, type(None)))


def comparable(value: Any, within: tuple[int, ...] = ()) -> Hashable:
    """A hashable snapshot, which is equal for equal data. A list equals a tuple of the same items.
    An object is compared by its own `==` if it can be hashed by that too, else by its
    attributes."""
    kind = type(value)
    if kind in _SIMPLE:
        return value  # type: ignore[no-any-return]
    if kind in (list, tuple) and _SIMPLE.issuperset(map(type, value)):
        return tuple(value)
    if id(value) in within:
        return "a part of itself", within.index(id(value))
    within = (*within, id(value))
    if isinstance(value, list | tuple | deque | bytearray):
        return tuple([comparable(item, within) for item in value])
    if isinstance(value, Set):
        return frozenset(comparable(item, within) for item in value)
    if isinstance(value, Mapping):
        return frozenset(comparable(pair, within) for pair in value.items())
    if isinstance(value, Number | Enum | type | ModuleType):
        return value
    if isinstance(value, FunctionType | MethodType):
        return value.__qualname__
    if hasattr(value, "tolist"):
        return comparable(value.tolist(), within)
    if any("__eq__" in vars(owner) for owner in kind.__mro__[:-1]):
        with suppress(TypeError):
            hash(value)
            return deepcopy(value)  # type: ignore[no-any-return]
    return kind.__name__, comparable(_attributes(value), within)


def _attributes(value: Any) -> dict[str, Any]:
    if is_dataclass(value):
        return {each.name: getattr(value, each.name) for each in fields(value) if each.compare}
    slots = (name for owner in type(value).__mro__ for name in vars(owner).get("__slots__", ()))
    found = {name: getattr(value, name, None) for name in slots if not name.startswith("__")}
    return found | getattr(value, "__dict__", {})


def text_of(value: Any, depth: int = 6) -> str:
    """As `repr`, but the same in every process: it has no address, and sorts a set's members."""
    if isinstance(value, Set) and value:
        return "{" + ", ".join(sorted(text_of(item, depth - 1) for item in value)) + "}"
    text = repr(value)
    if " at 0x" not in text and "{" not in text:
        return text
    if depth <= 0:
        return "..."
    if isinstance(value, Mapping):
        pairs = (f"{text_of(k, depth - 1)}: {text_of(v, depth - 1)}" for k, v in value.items())
        return "{" + ", ".join(sorted(pairs)) + "}"
    if isinstance(value, list | tuple):
        items = ", ".join(text_of(item, depth - 1) for item in value)
        if isinstance(value, list):
            return f"[{items}]"
        return f"({items},)" if len(value) == 1 else f"({items})"
    if isinstance(value, str | bytes):
        return text
    parts = (f"{name}={text_of(item, depth - 1)}" for name, item in _attributes(value).items())
    return f"{type(value).__name__}({', '.join(parts)})"


@lru_cache(maxsize=4096)
def _literal(name: str) -> tuple[Any, ...]:
    """The value that this text spells, in a tuple. Empty if there is none that cannot change."""
    with suppress(ValueError, SyntaxError, TypeError):
        value = literal_eval(name)
        hash(value)
        return (value,)
    return ()


def move_named(game: Game, state: Any, name: str, by_lookup: bool = True) -> Any:
    """Listing a position's moves is slow, so a game of plain moves can do without `by_lookup`."""
    if not by_lookup and _literal(name):
        return _literal(name)[0]
    for move in game.actions(state):
        if text_of(move) == name:
            return move
    raise LookupError(f"the move {name} is no longer legal, so the game does not repeat")


def is_literal(value: Any) -> bool:
    """Whether Python reads `repr(value)` back as the same value, of the same types."""
    if type(value) is dict:
        return all(map(is_literal, value.items()))
    if type(value) in (list, tuple, set):
        return all(map(is_literal, value))
    return type(value) in _SIMPLE and repr(value) not in ("inf", "-inf", "nan")


def state_after(game: Game, moves: Iterable[str], by_lookup: bool = True) -> Any:
    """The state that these moves reach from the start."""
    state = deepcopy(game.start)
    for name in moves:
        state = game.result(state, move_named(game, state, name, by_lookup))
    return state


def public_modules() -> dict[str, Any]:
    """All of the grader that a game's file may import, for where the grader itself is absent."""
    custom = SimpleNamespace(Game=Game)
    return {"grader": SimpleNamespace(custom=custom), "grader.custom": custom}


def offer_game_class() -> None:
    """Lets the game's file import `grader.custom`."""
    sys.modules.update(public_modules())


class Play:
    """A game in progress. `names` and `moves` are those made so far."""

    def __init__(self, game: Game, by_lookup: bool = True) -> None:
        self.game, self._by_lookup = game, by_lookup
        self.state = deepcopy(game.start)
        self.names: list[str] = []
        self.moves: list[Any] = []
        self._legal: dict[str, Any] = {}

    @property
    def legal(self) -> dict[str, Any]:
        """The moves by name, in an order that does not depend on the game's own."""
        if not self._legal:
            named = {text_of(move): move for move in self.game.actions(self.state)}
            self._legal = {name: named[name] for name in sorted(named)}
        return self._legal

    def make(self, name: str) -> None:
        if self._legal:
            move = self._legal[name]
        else:
            move = move_named(self.game, self.state, name, self._by_lookup)
        self.state, self._legal = self.game.result(self.state, move), {}
        self.names.append(name)
        self.moves.append(move)

    def name_of(self, move: Any) -> str | None:
        """None unless it is legal. A list will do for a tuple."""
        wanted = comparable(move)
        return next((name for name, each in self.legal.items() if comparable(each) == wanted), None)


def copy_of(state: Any) -> Any:
    return state if _cannot_change(state) else deepcopy(state)


def _cannot_change(value: Any) -> bool:
    """This is several times quicker than a `deepcopy` that finds nothing to copy."""
    if type(value) in (tuple, frozenset):
        return all(map(_cannot_change, value))
    return value is None or type(value) in (str, int, bool)


class Seat:
    """One side of a game. `arguments` are what its agent is passed, and `seconds` is for a move."""

    def __init__(
        self, play: Play, side: str, arguments: Sequence[str], seconds: float, seed: int
    ) -> None:
        self.play, self._side, self._arguments, self._seconds = play, side, arguments, seconds
        self._random = Random(seed)

    def ask(self, agent: Callable[..., Any]) -> Any:
        """The agent's move in the present position."""
        return agent(*self.values(self._arguments))

    def values(self, arguments: Sequence[str]) -> Iterator[Any]:
        for name in arguments:
            if name == "*state":
                yield from self._value("state")
            else:
                yield self._value(name)

    def _value(self, name: str) -> Any:
        if name == "state":
            return copy_of(self.play.state)
        if name == "history":
            return deepcopy(self.play.moves)
        if name == "moves":
            return sorted(self.play.legal.values(), key=lambda _: self._random.random())
        if name == "time_left":
            end = time.monotonic() + self._seconds
            return lambda: end - time.monotonic()
        return self.play.game if name == "game" else self._side

    def follow(self, agent: Callable[..., Any], names: Sequence[str], opening_plies: int) -> None:
        """Makes these moves. The agent is asked at each of its turns, in case it keeps state."""
        for ply, name in enumerate(names):
            if ply >= opening_plies and self.play.game.to_move(self.play.state) == self._side:
                self.ask(agent)
            self.play.make(name)
