"""A graph as people write it: as a table in results.json and `own_cases`, or as a list of edges,
which is short for that table."""

from __future__ import annotations

import contextlib
import operator
import re
from collections.abc import Mapping
from typing import Any

from grader.core.errors import InputError
from grader.core.text import clip, listing
from grader.domains.graphs.worlds.graph import Graph

MOST_STATES = 60
LARGEST_WHOLE_NUMBER = 999_999_999
# With larger fractions, the rounding error of a sum exceeds the judge's tolerance.
_LARGEST_FRACTION = 100_000
_BOUNDS = f"up to {_LARGEST_FRACTION:,}, or a whole one up to {LARGEST_WHOLE_NUMBER:,}"
_NAME = re.compile(r"\w(?:[\w .,'-]{0,28}\w)?")
_KEYS = ("graph", "start", "goals", "estimates", "endless", "values")
_TABLE_EXAMPLE = '{"S": {"A": 1, "G": 5}, "A": {"G": 2}}'

EDGES_EXAMPLE = '"S -> A 1; A -> G 2; S -> G 5; h(A) = 2"'
_LONGEST_ITEM = 100
_NUMBER = r"[-+]?\d*\.?\d+"
_EDGE = re.compile(rf"(.+?)\s*(<->|-+>|--|\s-\s)\s*(.+?)(?:[\s:=]+({_NUMBER}))?")
_ESTIMATE = re.compile(rf"h\s*\(\s*(.+?)\s*\)\s*[=:]\s*({_NUMBER})", re.IGNORECASE)


def states_of(graph: Graph) -> list[str]:
    """The start comes first. The states of an endless branch are left out."""
    ends = (to for edges in graph.edges.values() for to in edges)
    return list(dict.fromkeys([graph.start, *graph.edges, *ends, *graph.goals]))


def as_table(graph: Graph) -> dict[str, Any]:
    required = {"graph": graph.edges, "start": graph.start, "goals": list(graph.goals)}
    optional = {"estimates": graph.estimates, "endless": graph.endless, "values": graph.values}
    return required | {key: value for key, value in optional.items() if value}


def table_from_edges(text: str) -> dict[str, Any]:
    """Reads text like `EDGES_EXAMPLE`. An edge without a number costs 1."""
    edges: dict[str, dict[str, float]] = {}
    estimates = {}
    for item in filter(None, map(str.strip, re.split(r"[;\n\r]|,(?!\d)", text))):
        # A comma between digits could be a decimal point, or could separate two items.
        readable = "" if len(item) > _LONGEST_ITEM or "," in item else item
        if estimate := _ESTIMATE.fullmatch(readable):
            estimates[estimate[1]] = float(estimate[2])
        elif edge := _EDGE.fullmatch(readable):
            one, arrow, other, cost = edge[1], edge[2], edge[3], float(edge[4] or 1)
            directions = [(one, other)]
            if arrow == "<->" or ">" not in arrow:
                directions.append((other, one))
            for at, to in directions:
                if edges.setdefault(at, {}).setdefault(to, cost) != cost:
                    raise InputError(f"the edge from {at} to {to} has two costs; keep one")
        else:
            raise InputError(
                f"{clip(item, 40)!r} is no edge and no estimate; write as in {EDGES_EXAMPLE}"
            )
    return {"graph": edges, "estimates": estimates}


def read(table: Mapping[str, Any]) -> Graph:
    """The reverse of `as_table`. Raises `ValueError`, with the fix."""
    if unknown := [key for key in table if key not in _KEYS]:
        known = listing([f"`{key}`" for key in _KEYS], "or")
        raise ValueError(f"a graph has no key `{unknown[0]}`; use {known}")
    edges, goals = table.get("graph"), table.get("goals", ["G"])
    estimates = table.get("estimates", {})
    if not isinstance(edges, dict) or not all(isinstance(each, dict) for each in edges.values()):
        raise ValueError(
            f"`graph` gives each state's successors and their costs, as in {_TABLE_EXAMPLE}"
        )
    if not isinstance(goals, list | str) or not isinstance(estimates, dict):
        raise ValueError(
            '`goals` is a list such as ["G"], and `estimates` a table such as {"S": 3}'
        )
    goals = (goals,) if isinstance(goals, str) else tuple(goals)
    graph = Graph(edges, table.get("start", "S"), goals, estimates, table.get("endless", ""))
    _check_states(graph)
    _check_numbers(graph)
    if "values" in table:
        return graph._replace(values=_read_values(table["values"], graph))
    return graph


def _read_values(written: Any, graph: Graph) -> dict[str, Any]:
    def value(each: Any) -> Any:
        return tuple(map(value, each)) if isinstance(each, list | tuple) else operator.index(each)

    with contextlib.suppress(TypeError, KeyError):
        values = {state: value(written[state]) for state in states_of(graph)}
        # Sorting raises `TypeError` unless a search can compare the values.
        if len(sorted(set(values.values()))) == len(written) and not graph.endless:
            return values
    raise ValueError(
        "`values` gives every state a whole number of its own, or every state a list of them, and "
        "does not go with `endless`"
    )


def _check_states(graph: Graph) -> None:
    in_edges = {*graph.edges, *(to for each in graph.edges.values() for to in each)}
    named = {"start": [graph.start], "goals": graph.goals, "estimates": graph.estimates}
    named["endless"] = [graph.endless] if graph.endless else []
    for state in (*in_edges, *(state for states in named.values() for state in states)):
        if not isinstance(state, str) or not _NAME.fullmatch(state):
            raise ValueError(f"{state!r:.40} cannot name a state; use up to 30 letters and digits")
    for key, states in named.items():
        if missing := [state for state in states if state not in in_edges]:
            raise ValueError(f"the graph has no state {missing[0]}; add it, or change `{key}`")
    if len(in_edges) > MOST_STATES:
        raise ValueError(f"the graph has {len(in_edges)} states, and at most {MOST_STATES} fit")


def _check_numbers(graph: Graph) -> None:
    for state, edges in graph.edges.items():
        for to, edge in edges.items():
            named = isinstance(edge, list) and len(edge) == 2 and isinstance(edge[1], str)
            cost = edge[0] if named else edge
            if not _is_number(cost) or cost < 1 / _LARGEST_FRACTION:
                raise ValueError(
                    f"the edge from {state} to {to} costs {cost!r:.40}; "
                    f"use a positive number {_BOUNDS}"
                )
        actions = [action for action, _, _ in graph.steps(state)]
        if len(set(actions)) < len(actions):
            raise ValueError(f"two edges from {state} have the same action; rename one")
    for state, estimate in graph.estimates.items():
        if not _is_number(estimate):
            raise ValueError(
                f"the estimate for {state} is {estimate!r:.40}; use a number from 0 {_BOUNDS}"
            )


def _is_number(value: Any) -> bool:
    largest = LARGEST_WHOLE_NUMBER if type(value) is int else _LARGEST_FRACTION
    return type(value) in (int, float) and 0 <= value <= largest
