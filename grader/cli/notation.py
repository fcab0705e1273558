"""Reading a tree or a graph that someone typed. Nothing in either is run.

A tree is typed as JSON or as Python writes it, and a graph as a list of edges or a dict.
"""

import ast
import re
import unicodedata
import warnings
from collections.abc import Sequence
from typing import Any

from grader.core.errors import InputError
from grader.core.text import clip
from grader.domains.graphs import notation
from grader.domains.graphs.worlds.graph import Graph
from grader.domains.trees.authoring.written import MOST_NODES, checked_tree

_TREE_EXAMPLE = '"[[3,12,8],[2,4,6],[14,5,2]]"'
# "agents" and "shared" say how a student's function was given the tree, and change no value in it.
_CASE_KEYS = ("tree", "depth", "agents", "shared")
_MOST_CHARACTERS = 100_000
# Comments, and the fence around a Markdown code block.
_COMMENT = re.compile(r"(#|//|^```).*", re.MULTILINE)
# As slides and word processors write them.
_TYPESET = str.maketrans(
    {
        "→": "->",
        "↔": "<->",
        "—": "--",
        "–": "-",
        "−": "-",
        "\u2018": "'",
        "’": "'",
        "“": '"',
        "”": '"',
    }
)


def _cleaned(text: str) -> str:
    """The text in plain characters, and without comments."""
    return _COMMENT.sub("", unicodedata.normalize("NFKC", text).translate(_TYPESET)).strip()


def _literal(text: str) -> Any:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return ast.literal_eval(text)


def read_tree(text: str) -> tuple[Any, int | None]:
    """The tree in the notation of `from_notation`, and its depth limit if it came with one, as
    a `counterexample` in results.json does."""
    written, depth = _tree_literal(_cleaned(text)), None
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


def _tree_literal(text: str) -> Any:
    if word := re.search(r"\b(nan|inf|infinity|null)\b", text, re.IGNORECASE):
        raise InputError(f"the tree holds {word.group()}; every value must be a finite number")
    if not text:
        raise InputError(f"the tree is empty; write one such as {_TREE_EXAMPLE}")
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
        return _literal(text)
    except SyntaxError as error:
        near = clip((error.text or text)[max((error.offset or 1) - 1, 0) :].strip(), 20)
        where = f" at {near!r}" if near else ""
    except (ValueError, TypeError, MemoryError, RecursionError):
        where = ""
    raise InputError(
        f"the tree cannot be read{where}; write numbers in nested lists, with commas between "
        f"them and quotes around the whole, such as {_TREE_EXAMPLE}"
    )


def is_a_graph(text: str) -> bool:
    return bool(re.search(r"""->|→|↔|["']graph["']""", _COMMENT.sub("", text)))


def read_graph(text: str, start: str | None, goals: Sequence[str]) -> Graph:
    """Without a start, it is S or else the first state."""
    if len(text) > _MOST_CHARACTERS:
        raise InputError(
            f"the graph is too large to draw; the limit is {notation.MOST_STATES} states"
        )
    text = _cleaned(text)
    table = _from_a_dict(text) if text.startswith("{") else notation.table_from_edges(text)
    if not isinstance(edges := table["graph"], dict) or not edges:
        raise InputError(f"the graph has no edges; write some, as in {notation.EDGES_EXAMPLE}")
    table["start"] = start or table.get("start", "S" if "S" in edges else next(iter(edges)))
    if goals:
        table["goals"] = list(goals)
    try:
        return notation.read(table)
    except ValueError as error:
        advice = str(error).replace("change `goals`", "name a goal with --goal")
        raise InputError(advice.replace("change `start`", "name the start with --start")) from None


def _from_a_dict(text: str) -> dict[str, Any]:
    try:
        table = {**_literal(text)}  # Unlike `dict()`, this refuses a set of pairs.
    except (SyntaxError, ValueError, TypeError, MemoryError, RecursionError):
        raise InputError(
            'the graph cannot be read; write a dict such as {"S": {"A": 1}, "A": {"G": 2}}, '
            f"or edges such as {notation.EDGES_EXAMPLE}"
        ) from None
    return table if "graph" in table else {"graph": table}
