"""Finding an answer in what code returned or printed, in whatever form it chose.

Each choice here goes by an answer's form, and never by whether it is the best one. So code gains
nothing by offering several.
"""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Iterator, Mapping
from itertools import islice
from numbers import Real
from typing import Any, NamedTuple

MOST_ITEMS = 5000
NUMBER = r"(?<![\w.])-?\d{1,15}(?:\.\d+)?(?:e-?\d{1,2})?(?!\w)"
_COLOURS = re.compile(r"\x1b\[[\d;]*m|\ufe0f")
_SAYS_NONE = re.compile(r"(?i)\b(no|not|none|cannot|impossible|fail\w*|un(solv|reach)able)\b|n't")
# What can stand between two items of one list. A word, a colon or an equals sign ends the list.
_SEPARATOR = re.compile(r"(?:=+>|[^\w:=]|[\d.]+|\b(?:cost|[fgh]) ?[=:])*")
_MOST_PARTS, _MOST_LINES = 8, 20_000


class Series(NamedTuple):
    """Items that were printed together. `label` is the words around them, in lower case."""

    items: list[Any]
    label: str


def without_colours(text: str) -> str:
    return _COLOURS.sub("", text)


def lines_of(text: str) -> list[str]:
    return [line[:20_000] for line in without_colours(text).splitlines()[-_MOST_LINES:]]


def says_none(text: str) -> bool:
    return bool(_SAYS_NONE.search(text))


def series_in(text: str, item: str) -> list[Series]:
    """Every list of what matches the pattern `item`, by where it ends. A list lies along one line,
    or down the lines that have the same words."""
    found: list[tuple[int, Series]] = []
    columns: dict[tuple[str, int], tuple[int, Series]] = {}
    heading = ""
    for at, line in enumerate(lines_of(text)):
        matches = list(re.finditer(item, line))
        words = re.sub(rf"{item}|[\W\d]+", " ", line).lower().split()
        if not matches:
            heading = " ".join(words) or heading
            columns = {key: each for key, each in columns.items() if key[0] or not words}
            continue
        runs, end = [], 0
        for match in matches:
            between = line[end : match.start()]
            if not (end and _SEPARATOR.fullmatch(between)):
                runs.append(Series([], (line[: match.start()] if words else heading).lower()))
            runs[-1].items.append(match[0])
            end = match.end()
        found += [(at, run) for run in runs]
        for position, match in enumerate(matches[:3]):
            key = " ".join(words), position
            if key not in columns:
                columns[key] = len(found), Series([], key[0] or heading)
                found.append((at, columns[key][1]))
            place, column = columns[key]
            column.items.append(match[0])
            found[place] = at, column
    return [each for _, each in sorted(found, key=lambda each: each[0])]


def printed_numbers(text: str, *labels: str) -> list[float]:
    """Those on the last line that has any, but a line that matches one of `labels` comes first."""
    lines = [line for line in lines_of(text) if re.search(NUMBER, line)]
    for label in (*labels, ""):
        for line in reversed(lines):
            if named := re.search(label, line, re.IGNORECASE):
                numbers = re.findall(NUMBER, line[named.start() :]) or re.findall(NUMBER, line)
                return [int(n) if n.lstrip("-").isdigit() else float(n) for n in numbers]
    return []


def last_number(text: str, *labels: str) -> float | None:
    numbers = printed_numbers(text, *labels)
    return numbers[-1] if numbers else None


def is_number(value: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)


def as_list(value: Any) -> list[Any] | None:
    """The items of a list, tuple, queue, generator or array. None for anything else."""
    if type(value).__module__.startswith("numpy") and getattr(value, "shape", None):
        return list(value.tolist())
    is_ordered = isinstance(value, list | tuple | deque | Iterator)
    return list(islice(value, MOST_ITEMS)) if is_ordered else None


def parts_of(value: Any) -> list[Any]:
    """What a short tuple or dict of results holds, or an object's attributes."""
    if isinstance(value, Mapping):
        parts = list(islice(value.values(), _MOST_PARTS + 1))
    elif isinstance(value, list | tuple):
        parts = list(value[: _MOST_PARTS + 1])
    else:
        names = getattr(value, "__dict__", None) or getattr(type(value), "__slots__", ())
        return [getattr(value, name, None) for name in names]
    return parts if len(parts) <= _MOST_PARTS else []


def ancestors(node: Any) -> list[Any]:
    """For an object that holds another of its class as its parent: all of them, the root first."""
    line = [node]
    while len(line) < MOST_ITEMS:
        parents = [part for part in parts_of(line[-1]) if type(part) is type(node)]
        if not parents or parents[0] is line[-1]:
            break
        line.append(parents[0])
    return line[::-1]
