"""Replays the course's game for the snippets in your feedback. You need not hand this file in.

A move is written as Python prints it, and a position as the moves that lead to it.
"""

from __future__ import annotations

import sys
from ast import literal_eval
from collections import deque
from collections.abc import Hashable, Iterable, Mapping, Set
from contextlib import suppress
from copy import deepcopy
from dataclasses import fields, is_dataclass
from enum import Enum
from functools import lru_cache
from numbers import Number
from types import FunctionType, MethodType, ModuleType, SimpleNamespace
from typing import Any

from grader.domains.rules.interface import Game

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
