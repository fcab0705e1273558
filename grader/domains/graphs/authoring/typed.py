"""Guessing what must be typed, and in which order, for a script that asks for its graph."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from typing import NamedTuple

from grader.contract.running import called_in

_ESTIMATES = r"(?i)heur|estimate|\bh\w?\["
# What a question outside a loop asks for, by the words of its line. The first that fits counts.
_SINGLE = {
    r"^\(?[nv]\w*, \w+\)? = .*int": "[n, len(graph)]",
    r"(start|source|src|initial).*(goal|target|dest|end).*split": "[start, goal]",
    r"goal|target|dest|\bend\b|^t =": "goal",
    r"start|source|src|initial|root|^s =": "start",
    r"edges|^[em] =": "len(graph)",
    r"heur.*split": "list(estimates.values())",
    r"split": "states",
    r"": "n",
}


class Typed(NamedTuple):
    """`lines` are a task's `input`. `interface` is "" if none of them is the graph."""

    lines: list[str]
    interface: str = ""
    weighted: bool = False


def typed_graph(text: str) -> Typed:
    typed = Typed([])
    for statement in _questions(ast.parse(text)):
        source = ast.unparse(statement)
        if not isinstance(statement, ast.For) and " for " not in source.rpartition("input(")[2]:
            asked = (each for words, each in _SINGLE.items() if re.search(words, source, re.I))
            typed.lines.append(next(asked))
            continue
        count, parts = source.count("input("), _most_unpacked(statement)
        if re.search(_ESTIMATES, source) and max(count, parts) < 3:
            table = "estimates.items()" if max(count, parts) == 2 else "estimates.values()"
        else:
            table, interface = "graph", "edges" if max(count, parts) > 1 else "matrix"
            typed = typed._replace(interface=interface, weighted=max(count, parts) != 2)
        typed.lines.append(f"*(x for row in {table} for x in row)" if count > 1 else f"*{table}")
    return typed


def _questions(node: ast.AST) -> Iterator[ast.stmt]:
    """In the file's order: each loop that reads input, and each simple statement outside those."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.stmt) and "input" in called_in(child):
            is_whole = isinstance(child, ast.For) or not hasattr(child, "body")
            yield from [child] if is_whole else _questions(child)


def _most_unpacked(statement: ast.stmt) -> int:
    assignments = (node for node in ast.walk(statement) if isinstance(node, ast.Assign))
    targets = (each.targets[0] for each in assignments)
    return max((len(each.elts) for each in targets if isinstance(each, ast.Tuple)), default=1)
