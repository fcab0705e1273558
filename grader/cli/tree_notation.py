"""Reading a tree that someone typed, as JSON or as Python writes it. Nothing in it is run."""

from __future__ import annotations

import ast
import math
import re
import unicodedata
import warnings
from typing import Any

from grader.errors import InputError
from grader.text import clip, listing

MOST_NODES = 1000
MOST_PLIES = 40
_LARGEST = 10**15
_EXAMPLE = '"[[3,12,8],[2,4,6],[14,5,2]]"'
_KEYS = ("children", "player", "estimate", "chance")
# The last two say how the student's function met the tree, and change no value in it.
_CASE_KEYS = ("tree", "depth", "agents", "shared")
# Comments, and the fence around a Markdown code block.
_NOT_THE_TREE = re.compile(r"(#|//|^```).*", re.MULTILINE)
# As slides and word processors write them.
_TYPESET = str.maketrans("−–\u2018’“”", "--''\"\"")


def read_tree(text: str) -> tuple[Any, int | None]:
    """The tree in the notation of `from_notation`, and its depth limit if it came with one, as
    a `counterexample` in results.json does."""
    written, depth = _literal(unicodedata.normalize("NFKC", text).translate(_TYPESET).strip()), None
    if isinstance(written, dict) and "tree" in written:
        if unknown := [key for key in written if key not in _CASE_KEYS]:
            raise InputError(f'{unknown[0]!r} cannot be drawn; keep only "tree" and "depth"')
        written, depth = written["tree"], written.get("depth")
        if depth is not None and (type(depth) is not int or depth < 1):
            raise InputError(f'"depth" must be a whole number from 1 up, not {depth!r}')
    return _Checker().checked(written, ()), depth


def _literal(text: str) -> Any:
    text = _NOT_THE_TREE.sub("", text).strip()
    if word := re.search(r"\b(nan|inf|infinity|null)\b", text, re.IGNORECASE):
        raise InputError(f"the tree holds {word.group()}; every value must be a finite number")
    if not text:
        raise InputError(f"the tree is empty; write one such as {_EXAMPLE}")
    if len(text) > 100 * MOST_NODES:
        raise InputError(f"the tree is too large to draw; the limit is {MOST_NODES} nodes")
    if long := re.search(r"\w{100}", text):
        raise InputError(f"{clip(long.group(), 20)} is not a number between -1e15 and 1e15")
    opened, closed = text.count("["), text.count("]")
    if opened != closed:
        raise InputError(f"the tree has {opened} of '[' and {closed} of ']'; they must match")
    # Of JSON's words, only this one occurs in a case.
    text = re.sub(r"\btrue\b", "True", text)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return ast.literal_eval(text)
    except SyntaxError as error:
        near = clip((error.text or text)[max((error.offset or 1) - 1, 0) :].strip(), 20)
        where = f" at {near!r}" if near else ""
    except (ValueError, TypeError, MemoryError, RecursionError):
        where = ""
    raise InputError(
        f"the tree cannot be read{where}; write numbers in nested lists, with commas between "
        f"them and quotes around the whole, such as {_EXAMPLE}"
    )


def _is_number(value: Any) -> bool:
    return type(value) in (int, float) and abs(value) <= _LARGEST


class _Checker:
    def __init__(self) -> None:
        self._nodes = 0

    def checked(self, written: Any, path: tuple[int, ...]) -> Any:
        where = " of ".join([*(f"child {turn}" for turn in reversed(path)), "the root"])
        self._nodes += 1
        if self._nodes > MOST_NODES or len(path) > MOST_PLIES:
            raise InputError(
                f"the tree is too large to draw; the limit is {MOST_NODES} nodes "
                f"and {MOST_PLIES} plies"
            )
        if _is_number(written):
            return written
        if not isinstance(written, list | tuple | dict):
            raise InputError(
                f"{where} is {clip(repr(written), 30)}; "
                "it must be a list, or a number between -1e15 and 1e15"
            )
        keys = dict(written) if isinstance(written, dict) else {"children": written}
        _check_keys(keys, where)
        keys["children"] = [
            self.checked(child, (*path, turn)) for turn, child in enumerate(keys["children"], 1)
        ]
        return keys


def _check_keys(keys: dict[Any, Any], where: str) -> None:
    if unknown := [key for key in keys if key not in _KEYS]:
        known = listing([f'"{key}"' for key in _KEYS])
        raise InputError(f"{where} has the key {unknown[0]!r}; the keys are {known}")
    children = keys.get("children")
    if not isinstance(children, list | tuple) or not children:
        raise InputError(f"{where} has no children; list some, or write a number for a leaf")
    if keys.get("player", "MAX") not in ("MAX", "MIN", "CHANCE"):
        raise InputError(f'the "player" of {where} must be "MAX", "MIN" or "CHANCE"')
    if not _is_number(keys.get("estimate", 0)):
        raise InputError(f'the "estimate" of {where} must be a number')
    if "chance" in keys and not _are_odds(keys["chance"], len(children)):
        raise InputError(
            f'the "chance" of {where} must list one probability above 0 for each child, '
            "and they must add up to 1"
        )


def _are_odds(odds: Any, count: int) -> bool:
    return (
        isinstance(odds, list | tuple)
        and len(odds) == count
        and all(_is_number(each) and each > 0 for each in odds)
        and math.isclose(sum(odds), 1, abs_tol=1e-6)
    )
