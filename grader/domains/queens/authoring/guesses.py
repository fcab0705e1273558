"""Which N-Queens tasks a function may be a solution to."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from grader.contract.guessing import (
    LAST_RESORT,
    UNKNOWN,
    Entry,
    Guess,
    Keys,
    Option,
    Slot,
    Stricter,
    answers,
    calls,
    scratch,
    words_in,
)

_SIZE = "^n$|size|^num|queens$|^dim|^n_|^total"
_BOARD = "board|grid|^mat|state|position|queens|^x$|^arr|placement|^cols$"
_MATRIX = "[[0] * n for _ in range(n)]"
_EMPTY_BOARDS = ("board", "[-1] * n", "[['.'] * n for _ in range(n)]", "[0] * (n + 1)", "[]")
_LIMITS = {"cpu_seconds": 5, "cpu_seconds_after_timeout": 1}
_MORE_SIZES = (
    Stricter("the 8×8 board", {"sizes": [4, 5, 6, 7, 8]}),
    Stricter("boards with no solution", {"sizes": [2, 3, 4, 5, 6, 7, 8]}),
    Stricter("the board of one square", {"sizes": [1, 2, 3, 4, 5, 6, 7, 8]}),
)


def guesses(entry: Entry) -> Iterator[Guess]:
    looks_alike = entry.mentions(r"permutations|\bdiag|abs\(") and not entry.is_about("goal|maze")
    if not (entry.is_about("queen") or looks_alike):
        return
    size = _demo_size(entry.slots)
    for call in calls(entry, partial(_options, entry, size), [["n"]]):
        only_size = None if words_in(call) & {"n", "board", "columns"} else size or 8
        if only_size and not entry.searches and not entry.mentions("permutations"):
            continue  # It may only print the board that its demo gave it.
        for keys in answers(entry, call):
            yield from _with_criteria(entry, keys, only_size)


def _demo_size(slots: Sequence[Slot]) -> int | None:
    named = (slot.value for slot in slots if slot.is_called(_SIZE) and type(slot.value) is int)
    lengths = (len(slot.value) for slot in slots if isinstance(slot.value, list))
    numbers = (slot.value for slot in slots if type(slot.value) is int)
    return next((size for size in (*named, *lengths, *numbers) if 4 <= size <= 30), None)


def _options(entry: Entry, size: int | None, slot: Slot) -> list[Option]:
    value = slot.value
    if slot.is_called(_SIZE) and (value is UNKNOWN or (type(value) is int and value in (size, 0))):
        return ["n", None] if slot.is_optional and slot.key != "arguments" else ["n"]
    is_start = isinstance(value, list) and len(value) == size and type(value[0]) is int
    if is_start and entry.mentions("random|climb|neighbo") and slot.key != "attributes":
        return ["columns", *scratch(slot, size)]
    if value is UNKNOWN and slot.is_called(_BOARD) and not slot.is_optional:
        return [*_EMPTY_BOARDS, "columns"]
    return ["board" if each == _MATRIX else each for each in scratch(slot, size)]


def _with_criteria(entry: Entry, call: Keys, only_size: int | None) -> Iterator[Guess]:
    """A task of one size can be passed by a table, so it comes last."""
    rank = LAST_RESORT if only_size else entry.rank()
    keys: dict[str, Any] = {"fixed": False, **call, "limits": _LIMITS}
    if entry.mentions("random|climb") or "columns" in words_in(call):
        keys = {"kind": "queens_local", **keys, "sizes": [only_size or 8], "points": {"board": 10}}
        often = Stricter("solving most boards", {"attempts": 20, "success_rate": 0.3})
        rate = {"attempts": 100, "success_rate": 0.02}
        quick = {"attempts": 40}
        yield Guess("N-Queens by local search", keys | rate, entry.rank(), quick, [often])
        return
    is_printed = call.get("answer") == "printed"
    about = f"N-Queens on the {only_size}×{only_size} board alone" if only_size else "N-Queens"
    for criterion in ("board", "count") if is_printed else ("boards", "board", "count"):
        stricter = [] if only_size else list(_MORE_SIZES)
        if is_printed and criterion == "board":
            every = {"points": {"board": None, "boards": 10}}
            stricter.insert(0, Stricter("every solution", every))
        sizes = {"sizes": [only_size] if only_size else [4, 5, 6], "points": {criterion: 10}}
        yield Guess(about, {"kind": "queens", **keys, **sizes}, rank, {}, stricter)
