"""Reading a tree that someone typed, as JSON or as Python writes it. Nothing in it is run."""

from __future__ import annotations

import ast
import re
import unicodedata
import warnings
from typing import Any

from grader.core.errors import InputError
from grader.core.text import clip
from grader.domains.trees.authoring.written import MOST_NODES, checked_tree

_EXAMPLE = '"[[3,12,8],[2,4,6],[14,5,2]]"'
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
    try:
        return checked_tree(written), depth
    except ValueError as error:
        raise InputError(str(error)) from None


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
