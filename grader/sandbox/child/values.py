"""Writing down what a student's variables hold.

No code of the student's is run for it, and a problem is not asked anything, as that is recorded.
"""

from __future__ import annotations

import numbers
import re
import sys
from collections import deque
from collections.abc import Iterable, Mapping
from itertools import islice
from types import BuiltinFunctionType, FunctionType, MethodType, ModuleType
from typing import Any

from grader.core.recording import ATTRIBUTE, ENTRY, Value

_MOST_PARTS, _MOST_ITEMS, _DEEPEST, _LONGEST_LABEL = 150, 40, 5, 80
_MORE = Value("…")
_SCALARS = frozenset((type(None), bool, int, float, str, bytes, range))
_COLLECTIONS: tuple[Any, ...] = (list, tuple, set, frozenset, deque)
_VIEWS = frozenset(map(type, ({}.keys(), {}.values(), {}.items())))
_EMPTY = {"list": "[]", "tuple": "()", "dict": "{}"}
_CODE = (FunctionType, BuiltinFunctionType, MethodType, ModuleType, type)
# The classes of a problem. Each writes itself without giving anything away.
_OURS = ("grader", "tree")
# The queues that students take from Python's library, and from Berkeley's project.
_QUEUES = ("queue", "grader.domains.pacman.berkeley_util")
# Our games are numbered, so that a cache keyed by a state's text works.
_GAME_NUMBER = re.compile(r"(?: of game|(?<=^<game)) \d+(?=>$)")


def is_code(value: Any) -> bool:
    return issubclass(type(value), _CODE)


class ValueWriter:
    """`parts_written` counts the work done so far."""

    def __init__(self) -> None:
        self.parts_written = self._room = 0
        self._names: Mapping[Any, str] = {}
        self._named_types: set[type] = set()

    def use_names(self, names: Mapping[Any, str]) -> None:
        """Objects that are to be written as the picture names them."""
        self._names, self._named_types = names, set(map(type, names)) - _SCALARS

    def write(self, value: Any) -> Value:
        self._room = _MOST_PARTS
        try:
            return self._write(value, 0, in_object=False)
        except Exception:
            return _unknown(value)
        finally:
            self.parts_written += _MOST_PARTS - self._room

    def _write(self, value: Any, depth: int, *, in_object: bool) -> Value:
        self._room -= 1
        kind = type(value)
        if kind in _SCALARS:
            return _scalar(value)
        if kind in self._named_types and value in self._names:
            return Value(self._names[value])
        home = str(kind.__module__)
        is_ours = home.partition(".")[0] in _OURS and home not in _QUEUES
        if is_ours and isinstance(kind.__repr__, FunctionType):
            return Value(_GAME_NUMBER.sub("", repr(value))[:_LONGEST_LABEL])
        if depth > _DEEPEST:
            return _MORE
        if home == "numpy" and hasattr(kind, "tolist") and value.size <= _MOST_PARTS:
            return self._write(value.tolist(), depth, in_object=in_object)
        if home in sys.stdlib_module_names and issubclass(kind, numbers.Number):
            return Value(repr(value)[:_LONGEST_LABEL])

        def each_of(items: Iterable[Any], *, is_attribute: bool = False) -> list[Value]:
            parts: list[Value] = []
            for item in items:
                if self._room <= 0 or len(parts) == _MOST_ITEMS:
                    return [*parts, _MORE]
                parts.append(self._write(item, depth + 1, in_object=is_attribute))
            return parts

        if issubclass(kind, dict):
            keys = each_of(dict.keys(value))
            held = each_of(islice(dict.values(value), len(keys)))
            pairs = zip(keys, held, strict=False)
            return _whole("dict", [_MORE if _MORE in p else Value(ENTRY, p) for p in pairs])
        if kind in _VIEWS:
            return _whole(kind.__name__, each_of(value))
        if base := next((each for each in _COLLECTIONS if issubclass(kind, each)), None):
            parts = each_of(base.__iter__(value))
            return _whole(base.__name__, sorted(parts) if "set" in base.__name__ else parts)
        # An object that another holds is mostly its parent, which has a parent of its own.
        is_closed = is_ours or (home in sys.stdlib_module_names and home not in _QUEUES)
        if is_closed or in_object or is_code(value):
            return _unknown(value)
        if home == "queue":
            return _whole(kind.__name__, each_of(value.queue))
        attributes = attributes_of(value)
        named = zip(attributes, each_of(attributes.values(), is_attribute=True), strict=False)
        parts = [Value(ATTRIBUTE, (Value(name), held)) for name, held in named]
        return Value(kind.__name__, tuple(parts)) if parts else _unknown(value)


def attributes_of(value: Any) -> dict[str, Any]:
    """Those that an object holds, whether in its `__dict__` or in slots."""
    found: dict[str, Any] = {}
    for name in ("__dict__", *getattr(type(value), "__slots__", ())):
        try:
            held = object.__getattribute__(value, name)
        except AttributeError:
            continue
        found.update(held if name == "__dict__" else {name: held})
    return {str(name)[:_LONGEST_LABEL]: held for name, held in found.items() if not is_code(held)}


def _scalar(value: Any) -> Value:
    if type(value) is int and abs(value) >= 1 << 256:
        return Value("<a huge number>")
    if type(value) in (str, bytes) and len(value) > _LONGEST_LABEL:
        return Value(f"{value[:_LONGEST_LABEL]!r}…")
    return Value(repr(value))


def _whole(label: str, parts: list[Value]) -> Value:
    return Value(label, tuple(parts)) if parts else Value(_EMPTY.get(label, f"{label}()"))


def _unknown(value: Any) -> Value:
    name = value.__name__ if type(value) is FunctionType else type(value).__name__
    return Value(f"<{name.strip('<>')[:_LONGEST_LABEL]}>")
