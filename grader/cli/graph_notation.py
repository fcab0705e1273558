"""Reading a graph that someone typed: a list of edges, or a dict. Nothing in it is run."""

from __future__ import annotations

import ast
import re
import unicodedata
import warnings
from collections.abc import Sequence
from typing import Any

from grader.core.errors import InputError
from grader.core.text import clip
from grader.domains.graphs.search import notation
from grader.domains.graphs.worlds.graph import Graph

EXAMPLE = '"S -> A 1; A -> G 2; S -> G 5; h(A) = 2"'
_MOST_CHARACTERS = 100_000
_LONGEST_ITEM = 100
_NUMBER = r"[-+]?\d*\.?\d+"
_EDGE = re.compile(rf"(.+?)\s*(<->|-+>|--|\s-\s)\s*(.+?)(?:[\s:=]+({_NUMBER}))?")
_ESTIMATE = re.compile(rf"h\s*\(\s*(.+?)\s*\)\s*[=:]\s*({_NUMBER})", re.IGNORECASE)
# Comments, and the fence around a Markdown code block.
_NOT_THE_GRAPH = re.compile(r"(#|//|^```).*", re.MULTILINE)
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


def is_a_graph(text: str) -> bool:
    return bool(re.search(r"""->|→|↔|["']graph["']""", _NOT_THE_GRAPH.sub("", text)))


def read_graph(text: str, start: str | None, goals: Sequence[str]) -> Graph:
    """Without a start, it is S or else the first state."""
    if len(text) > _MOST_CHARACTERS:
        raise InputError(
            f"the graph is too large to draw; the limit is {notation.MOST_STATES} states"
        )
    text = _NOT_THE_GRAPH.sub("", unicodedata.normalize("NFKC", text).translate(_TYPESET)).strip()
    table = _from_a_dict(text) if text.startswith("{") else _from_edges(text)
    if not isinstance(edges := table["graph"], dict) or not edges:
        raise InputError(f"the graph has no edges; write some, as in {EXAMPLE}")
    table["start"] = start or table.get("start", "S" if "S" in edges else next(iter(edges)))
    table |= {"goals": list(goals)} if goals else {}
    try:
        return notation.read(table)
    except ValueError as error:
        advice = str(error).replace("change `goals`", "name a goal with --goal")
        raise InputError(advice.replace("change `start`", "name the start with --start")) from None


def _from_a_dict(text: str) -> dict[str, Any]:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            table = {**ast.literal_eval(text)}
    except (SyntaxError, ValueError, TypeError, MemoryError, RecursionError):
        raise InputError(
            'the graph cannot be read; write a dict such as {"S": {"A": 1}, "A": {"G": 2}}, '
            f"or edges such as {EXAMPLE}"
        ) from None
    return table if "graph" in table else {"graph": table}


def _from_edges(text: str) -> dict[str, Any]:
    edges: dict[str, dict[str, float]] = {}
    estimates = {}
    for item in filter(None, map(str.strip, re.split(r"[;\n\r]|,(?!\d)", text))):
        # A comma between digits could be a decimal point, or could part two items.
        readable = "" if len(item) > _LONGEST_ITEM or "," in item else item
        if estimate := _ESTIMATE.fullmatch(readable):
            estimates[estimate[1]] = float(estimate[2])
        elif edge := _EDGE.fullmatch(readable):
            one, arrow, other, cost = edge[1], edge[2], edge[3], float(edge[4] or 1)
            both_ways = arrow == "<->" or ">" not in arrow
            for at, to in [(one, other), (other, one)][: 1 + both_ways]:
                if edges.setdefault(at, {}).setdefault(to, cost) != cost:
                    raise InputError(f"the edge from {at} to {to} has two costs; keep one")
        else:
            raise InputError(
                f"{clip(item, 40)!r} is no edge and no estimate; write as in {EXAMPLE}"
            )
    return {"graph": edges, "estimates": estimates}
