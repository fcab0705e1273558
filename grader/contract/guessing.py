"""What `grader adopt` knows of a solution, and what a domain makes of that.

A domain's `authoring.guesses` has a function `guesses(entry)`. It says which tasks the entry may be
a solution to, the likeliest first. A guess can be loose, since each is tried in the sandbox.
"""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice, product
from typing import Any, NamedTuple

Keys = Mapping[str, Any]
# The Python for a slot, or None to leave it as it is.
Option = Any

UNKNOWN: Any = object()
# Guesses are tried in this order: the function has the name and the parameters of a bundled one,
# its name says what it is, its name does not, or the task would be a weak one.
BUNDLED, NAMED, UNNAMED, LAST_RESORT = range(4)

_MOST_CALLS, _MOST_COMBINATIONS = 16, 4000
# What a slot that was never seen may start as, by its name.
_USUAL: Mapping[str, Sequence[Any]] = {
    "visit|seen|explored|closed": ["set()", "[]", "[False] * n", "{}"],
    "path|route|order|result|solutions|^res$|^ans|stack|queue|found": ["[]"],
    "parent|came_from|prev|memo|cache|assign": ["{}"],
    "limit|max_|cutoff": [50],
    "depth|level|cost|count|index|idx|row|col|pos|^[a-z]$|vertex|node": [0, 1],
}


@dataclass(frozen=True, eq=False)
class Thing:
    """An object of one of the solution's classes. `built_from` is what its constructor got."""

    class_name: str
    attributes: Mapping[str, Any]
    built_from: Sequence[Any] = ()


@dataclass(frozen=True)
class Function:
    name: str


class Array(list[Any]):
    """A NumPy array."""


@dataclass(frozen=True)
class Slot:
    """A place through which code can get its input.

    key    that of the `Call` which fills it: "arguments", "constructor", "attributes" or "globals"
    value  what it held in the solution's own demo, or its default
    """

    name: str
    key: str
    value: Any = field(default=UNKNOWN, compare=False)
    is_optional: bool = False

    def is_called(self, pattern: str) -> bool:
        return bool(re.search(pattern, self.name, re.IGNORECASE))

    @property
    def is_parameter(self) -> bool:
        return self.key in ("arguments", "constructor")

    @property
    def is_function(self) -> bool:
        return isinstance(self.value, Function)

    @property
    def is_blank(self) -> bool:
        """Whether its value says nothing about its form."""
        value = self.value
        return value is UNKNOWN or value is None or (hasattr(value, "__len__") and not len(value))


@dataclass(frozen=True)
class Entry:
    """A function or a method of the solution, or the file as a script.

    function  as in a task, or "" for the script
    code      its source, with that of all that it calls
    title     the file's name; `text` is all of it
    literals  every list, tuple and string that the file spells out
    related   the functions that it calls, and those that call it
    searches  whether it has a `while` or calls itself, or calls a function that does
    """

    function: str
    slots: Sequence[Slot]
    code: str
    title: str
    text: str
    literals: Sequence[Any] = ()
    returns: bool = False
    related: frozenset[str] = frozenset()
    searches: bool = False

    @property
    def parameters(self) -> list[Slot]:
        return [slot for slot in self.slots if slot.key == "arguments"]

    def mentions(self, pattern: str) -> bool:
        return bool(re.search(pattern, self.code, re.IGNORECASE))

    def is_about(self, pattern: str) -> bool:
        """Whether the file's name or any of its text has these words."""
        return bool(re.search(pattern, f"{self.title}\n{self.text}", re.IGNORECASE))

    def rank(self, pattern: str = "") -> int:
        if not self.function:
            return LAST_RESORT
        return NAMED if re.search(pattern, self.function, re.IGNORECASE) else UNNAMED

    @property
    def reads_input(self) -> bool:
        return self.mentions(r"\binput\(|stdin")


class Stricter(NamedTuple):
    """Something more that a task can ask for. A key that is None is taken out, and `points` are
    added to the others. Where the solution falls short, `what` is said to be left out."""

    what: str
    keys: Keys


class Guess(NamedTuple):
    """
    about  what the task is, in a few words
    keys   its table in assignment.toml, at its least strict
    quick  keys that give it few cases, for a first try
    """

    about: str
    keys: Keys
    rank: int = UNNAMED
    quick: Keys = {}
    stricter: Sequence[Stricter] = ()


def calls(
    entry: Entry, options: Callable[[Slot], Sequence[Option]], typed: Sequence[Sequence[Any]] = ()
) -> Iterator[dict[str, Any]]:
    """The keys for each way of filling the entry's slots, those with the earliest options first.
    `typed` are the inputs to try on code that reads standard input."""
    choices = {slot: list(options(slot)) for slot in entry.slots}
    built = [each[0] for slot, each in choices.items() if slot.key == "constructor"]
    for slot, each in choices.items():
        if slot.key == "attributes" and each[0] in built:
            each.insert(0, None)  # The constructor has probably set it.
    distinct = ({repr(option): option for option in each}.values() for each in choices.values())
    combinations = islice(product(*(list(enumerate(e)) for e in distinct)), _MOST_COMBINATIONS)
    for chosen in sorted(combinations, key=lambda each: sum(at for at, _ in each))[:_MOST_CALLS]:
        keys = _keys(entry, dict(zip(choices, (option for _, option in chosen), strict=True)))
        if entry.reads_input:
            yield from (keys | {"input": list(lines)} for lines in typed)
        yield keys


def _keys(entry: Entry, chosen: Mapping[Slot, Option]) -> dict[str, Any]:
    keys: dict[str, Any] = {"arguments": []} if entry.function else {"script": True}
    for key in ("constructor", "arguments"):
        given = [(slot, each) for slot, each in chosen.items() if slot.key == key]
        while given and given[-1][1] is None:
            given.pop()
        if given:
            keys[key] = [literal(slot.value) if each is None else each for slot, each in given]
    for slot, each in chosen.items():
        if not slot.is_parameter and each is not None:
            keys.setdefault(slot.key, {})[slot.name] = each
    return keys


def words_in(call: Keys) -> set[str]:
    """The names that a call's Python uses."""
    given = (each for each in call.values() if isinstance(each, dict | list))
    values = (list(each.values()) if isinstance(each, dict) else each for each in given)
    return set(re.findall(r"\w+", " ".join(map(str, values))))


def answers(entry: Entry, call: Keys) -> Iterator[dict[str, Any]]:
    """The call with each place in which its answer may be: returned, printed, or left behind."""
    if entry.returns:
        yield dict(call)
    if entry.mentions(r"\bprint\(|stdout"):
        yield {**call, "answer": "printed"}
    arguments = call.get("arguments", ())
    for at, (slot, given) in enumerate(zip(entry.parameters, arguments, strict=False)):
        if isinstance(given, str) and re.match(r"[\[{]|set\(|dict\.|__import__", given):
            named = [*arguments[:at], f"{slot.name} = {given}", *arguments[at + 1 :]]
            yield {**call, "arguments": named, "answer": slot.name}
    for slot in entry.slots:
        owner = {"attributes": "instance", "globals": "module"}.get(slot.key)
        is_changed = rf"\b{slot.name}(\[.*\] ?\+?=[^=]|\.(append|add|update)| ?\+?=[^=])"
        if owner and entry.function and not slot.is_function and entry.mentions(is_changed):
            yield {**call, "answer": f"{owner}.{slot.name}"}


def literal(value: Any) -> Any:
    """The value as a task's keys take it: a whole number as it is, and anything else as Python."""
    if isinstance(value, bool | int):
        return value
    if isinstance(value, Function):
        return f"module.{value.name}"
    if isinstance(value, Thing):
        return f"module.{value.class_name}({', '.join(str(literal(v)) for v in value.built_from)})"
    if isinstance(value, deque):
        return f"__import__('collections').{value!r}"
    return re.sub(r"(?<![\w'\"])inf\b", "float('inf')", repr(None if value is UNKNOWN else value))


def like(value: Any, python: str) -> str:
    """`python`, which makes a list, or an array where the value is one."""
    return f"__import__('numpy').array({python})" if isinstance(value, Array) else python


def scratch(slot: Slot, demo_size: int | None = None, states: str = "") -> list[Option]:
    """The options for a slot that holds no input: a counter, a constant, or room to work in.
    What has the demo's size gets the size `n`. `states` is Python for the keys of a table."""
    value = slot.value
    scaled = _scaled(value, demo_size, states) if demo_size else None
    if slot.is_function and not slot.is_parameter:
        return [None]
    if slot.is_optional and slot.is_parameter:
        return [None] if value is None or value is UNKNOWN else [None, scaled or literal(value)]
    if slot.is_optional:
        return [scaled, None] if type(value) is int else [None, scaled]
    if value is not UNKNOWN:
        return [literal(value)] if scaled is None else [scaled, literal(value)]
    return list(next((e for pattern, e in _USUAL.items() if slot.is_called(pattern)), [0, "[]"]))


def _scaled(value: Any, size: int, states: str) -> str | None:
    lengths = {2 * size + extra: "(2 * n + 1)" for extra in (-1, 0, 1)}
    lengths |= {size: "n", size + 1: "(n + 1)"}
    if type(value) is int:
        return "n" if value == size else None
    if isinstance(value, dict) and len(value) == size and states and _is_uniform([*value.values()]):
        return f"dict.fromkeys({states}, {literal(next(iter(value.values())))})"
    if not (isinstance(value, list) and len(value) in lengths and _is_uniform(value)):
        return None
    if isinstance(value[0], list):
        row = _scaled(list(value[0]), size, states) if value[0] else "[]"
        return row and like(value, f"[{row} for _ in range({lengths[len(value)].strip('()')})]")
    if isinstance(value[0], str) and len(value[0]) == size:
        return f"[{value[0][0]!r} * n] * n"
    return like(value, f"[{literal(value[0])}] * {lengths[len(value)]}")


def _is_uniform(items: Sequence[Any]) -> bool:
    return all(item == items[0] for item in items)


def is_table(value: Any) -> bool:
    """Whether it is rows of one length, which hold only numbers or text."""
    if not isinstance(value, list | tuple) or len(value) < 2:
        return False
    if not all(isinstance(row, list | tuple | str) and len(row) == len(value[0]) for row in value):
        return False
    cells = [cell for row in value for cell in row]
    return bool(cells) and all(isinstance(cell, int | float | str | None) for cell in cells)
