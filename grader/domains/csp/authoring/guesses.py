"""Which colourings, Sudokus or steps of a solver a function may be a solution to."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from typing import Any

from grader.contract.guessing import (
    UNKNOWN,
    Entry,
    Guess,
    Option,
    Slot,
    Stricter,
    answers,
    calls,
    is_table,
    like,
    scratch,
    words_in,
)

_SOLVER = "solve|backtrack|colou?r|sudoku|search|csp"
_MAP = "graph|adj|neighbo|border|^g$|^mat|edges|map$|constraints"
_COLOURS = "colou?r|domain|palette|values"
_COUNT = "^[mk]$|num_?(of_?)?colou?r|colou?rs?_?count|n_?colou?rs|max_?colou?r"
_SIZE = "^[nv]$|size|num_?(ver|node|reg)|vertices"
_REGIONS = "regions|variables|nodes|states|districts|countries|cities|^vars|territ|vertices"
_UNSOLVABLE = Stricter("problems with no solution", {"no_solution": None})
# By its name, which step of a solver a function is, and the points for it.
_STEPS = {
    "forward.?check(ing)?$": ("forward_check", {"domains": 10, "flag": 5}),
    "revise": ("revise", {"domains": 10, "flag": 5}),
    "ac_?3": ("ac3", {"domains": 10, "flag": 5}),
    "select|mrv": ("select_variable", {"answer": 10}),
    "order|lcv": ("order_values", {"answer": 10}),
    "backtrack|solve": ("backtrack", {"answer": 10}),
}
_STEP_INPUTS = {
    "^csp$": "csp",
    "domain": "domains",
    "assign": "assignment",
    "^(x|xi|var|variable|region|node|v)$": "x",
    "^(y|xj)$": "y",
    "^val|^colou?r$": "value",
}


def guesses(entry: Entry) -> Iterator[Guess]:
    if any(slot.is_called("^csp$") for slot in entry.parameters):
        yield from _steps(entry, "csp", scratch)
    if entry.is_about("colou?r|forward.?check") and not entry.is_about("sudoku"):
        yield from _colourings(entry)
    elif entry.is_about(r"sudoku|range\(1, ?10\)"):
        yield from _sudokus(entry)


def _steps(entry: Entry, kind: str, otherwise: Callable[[Slot], list[Option]]) -> Iterator[Guess]:
    def options(slot: Slot) -> list[Option]:
        names = [name for pattern, name in _STEP_INPUTS.items() if slot.is_called(pattern)]
        return names[:1] if names and slot.key == "arguments" else otherwise(slot)

    steps = [each for pattern, each in _STEPS.items() if re.search(pattern, entry.function, re.I)]
    for role, points in steps[:1]:
        for call in calls(entry, options):
            keys = {"kind": kind, "role": role, **call, "points": points}
            about = f"the step `{role}` of a constraint solver"
            yield Guess(about, keys, entry.rank(), {"cases": 40})


def _is_sudoku(value: Any) -> bool:
    is_text = isinstance(value, str) and len(value) == 81
    return is_text or (is_table(value) and len(value) == len(value[0]) == 9)


def _sudoku_options(grid: Slot | None, slot: Slot) -> list[Option]:
    value = slot.value
    if slot != grid:
        return [9] if slot.is_called("^n$|size") and not slot.is_optional else scratch(slot)
    if not _is_sudoku(value):
        return ["grid", "[[str(cell or '.') for cell in row] for row in grid]", "text"]
    if isinstance(value, str):
        return ["text" if "." in value else "text.replace('.', '0')"]
    blank = next((c for row in value for c in row if str(c) not in list("123456789")), 0)
    cell = f"str(cell or {blank!r})" if isinstance(blank, str) else f"cell or {blank!r}"
    return [like(value, "grid" if blank == 0 else f"[[{cell} for cell in row] for row in grid]")]


def _sudokus(entry: Entry) -> Iterator[Guess]:
    named = (s for s in entry.slots if s.is_called("grid|board|puzzle|sudoku|^bo?$|^mat|^arr"))
    slots = [*(slot for slot in entry.slots if _is_sudoku(slot.value)), *named]
    grid = next((slot for slot in slots if not slot.is_function), None)
    stricter = [Stricter("puzzles with many empty cells", {"blanks": None}), _UNSOLVABLE]
    loose = {"kind": "sudoku", "blanks": 35, "no_solution": False}
    rest = {"points": {"answer": 10}, "limits": {"cpu_seconds_after_timeout": 0.5}}
    for call in calls(entry, partial(_sudoku_options, grid), [["grid"]]):
        # The grid that is passed in is read, if nothing is returned.
        in_place = [call] if entry.function and not entry.returns else []
        for keys in (*in_place, *answers(entry, call)):
            table = {**loose, **keys, **rest}
            yield Guess("a Sudoku solver", table, entry.rank(_SOLVER), {"cases": 3}, stricter)


def _map_forms(slot: Slot) -> list[str]:
    """The inputs that this slot may take, if it holds the borders."""
    value = slot.value
    if isinstance(value, dict) and all(isinstance(e, list | set | tuple) for e in value.values()):
        members = [member for each in value.values() for member in each]
        if any(isinstance(member, str | int) and member in value for member in members):
            return ["neighbours"]
    if is_table(value) and not isinstance(value[0], str) and any(map(any, value)):
        if len(value[0]) == len(value) > 2:
            return [like(value, "matrix")]
        if len(value[0]) == 2:
            return ["edges", "list(neighbours.values())"]
    if not slot.is_called(_MAP) or isinstance(value, int | str) or slot.is_function:
        return []
    forms = ["neighbours", "matrix", "list(neighbours.values())", "edges"]
    return forms[::-1] if slot.is_called("edges") else forms


def _palette(entry: Entry) -> list[Any]:
    """The names of the colours, wherever the file lists them."""
    lists = [slot.value for slot in entry.slots if slot.is_called(_COLOURS)]
    lists += [next(iter(each.values())) for each in lists if isinstance(each, dict) and each]
    lists += [each for each in entry.literals if re.search(r"(?i)'(red|r)'", repr(each))]
    for each in lists:
        is_listed = isinstance(each, list | tuple | set) and {*map(type, each)} in ({int}, {str})
        if is_listed and 2 < len(set(each)) == len(each):
            return (sorted(each) if isinstance(each, set) else list(each))[:4]
    return []


def _colouring_options(size: int | None, slot: Slot) -> list[Option]:
    value = slot.value
    is_number, is_listed = type(value) is int, isinstance(value, list | tuple | set)
    if slot.is_function:
        return scratch(slot)
    if slot.is_called("domain") and not is_listed:
        return ["domains", "colours"]
    if forms := _map_forms(slot):
        return list(forms)
    if slot.is_called(_COUNT) and (is_number or value is UNKNOWN):
        return ["m", *scratch(slot, size)]
    is_varied = is_listed and len(set(map(repr, value))) == len(value) > 1
    if slot.is_called(_COLOURS) and (is_varied or is_number):
        return ["m" if is_number else "colours"]
    if slot.is_called(_COLOURS) and value is UNKNOWN and not slot.is_optional:
        return ["colours", "[0] * n", "m", "{}"]
    if (is_varied and len(value) == size) or (slot.is_called(_REGIONS) and not is_number):
        return ["regions", "n"] if value is UNKNOWN else ["regions"]
    if slot.is_called(_SIZE) and (value is UNKNOWN or (is_number and value > 1)):
        return ["n", *scratch(slot)]
    return scratch(slot, size, "regions")


def _colourings(entry: Entry) -> Iterator[Guess]:
    maps = [slot.value for slot in entry.slots if _map_forms(slot)]
    size = next((len(each) for each in maps if isinstance(each, dict | list) and each), None)
    options, palette = partial(_colouring_options, size), _palette(entry)
    if re.search("(?i)forward", entry.function):
        yield from _steps(entry, "colouring", options)
    limits = {"cpu_seconds_after_timeout": 0.15}
    rest = {"no_solution": False, "points": {"answer": 10}, "limits": limits}
    for call in calls(entry, options):
        words = words_in(call)
        unnamed = [None] if words & {"colours", "domains", "m"} else [[1, 2, 3], [1, 2, 3, 4]]
        regions = ["numbers"] if words & {"matrix", "list", "n"} else [None, "numbers"]
        for kind, colours, keys in product(
            regions, [palette] if palette else unnamed, answers(entry, call)
        ):
            table = {"kind": "colouring", "regions": kind, "colours": colours, **keys, **rest}
            yield Guess("map colouring", table, entry.rank(_SOLVER), {"cases": 40}, [_UNSOLVABLE])
