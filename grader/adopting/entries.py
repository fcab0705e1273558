"""The functions of a solution, each with the places through which it can get its input."""

from __future__ import annotations

import ast
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from grader.adopting.outline import Outline, first_line
from grader.contract.guessing import UNKNOWN, Array, Entry, Function, Slot, Thing
from grader.sandbox.child.demos import assigned_by
from grader.sandbox.child.parsing import works

_SEQUENCES = {"tuple": tuple, "list": list, "deque": deque}


class Seen(NamedTuple):
    """The first call of a function in the demo."""

    arguments: Mapping[str, Any] = {}
    globals: Mapping[str, Any] = {}


def entries_of(title: str, outline: Outline, demo: Any) -> list[Entry]:
    """A function comes before those that it calls, and the script last. `demo` is the answer of a
    `DemoConvention`, or None."""
    seen = _calls_in(demo, outline)
    names = [
        name
        for name, node in outline.functions.items()
        if works(node) and not node.name.startswith("__") and name != "main"
    ]
    callers = {name: {each for each in names if name in outline.reach[each]} for name in names}
    entry = partial(Entry, title=title, text=outline.text, literals=outline.literals)
    entries = []
    for name in sorted(names, key=lambda each: len(callers[each])):
        nodes = [outline.functions[each] for each in _reach(outline, name)]
        ends = (node for node in ast.walk(nodes[0]) if isinstance(node, ast.Return | ast.Yield))
        entries.append(
            entry(
                name,
                list(_slots(outline, name, seen)),
                "\n".join(map(ast.unparse, nodes)),
                returns=any(end.value is not None for end in ends),
                related=frozenset({*callers[name], *outline.reach[name]}),
                searches=not outline.searches.isdisjoint(outline.reach[name]),
            )
        )
    slots = [
        Slot(name, "globals", value, True) for name, value in outline.constants.items() if value
    ]
    return [
        *entries,
        entry("", slots, ast.unparse(outline.tree), related=frozenset(names), searches=not names),
    ]


def _reach(outline: Outline, name: str) -> list[str]:
    """A method needs its constructor too."""
    constructor = f"{name.partition('.')[0]}.__init__"
    return list(dict.fromkeys([*outline.reach[name], *outline.reach.get(constructor, ())]))


def _slots(outline: Outline, name: str, seen: Mapping[str, Seen]) -> Iterator[Slot]:
    owner, call, reach = name.rpartition(".")[0], seen.get(name, Seen()), _reach(outline, name)
    if constructor := outline.functions.get(f"{owner}.__init__"):
        yield from _parameters(constructor, "constructor", seen.get(f"{owner}.__init__", Seen()))
    yield from _parameters(outline.functions[name], "arguments", call)
    held = getattr(call.arguments.get("self"), "attributes", {})
    for attribute in _attributes(outline, name) if owner else ():
        yield Slot(attribute, "attributes", held.get(attribute, UNKNOWN), True)
    nodes = [outline.functions[each] for each in reach]
    values = call.globals or {**seen[""].globals, **outline.constants}
    used = set().union(*map(_globals_of, nodes))
    for variable in (each for each in outline.variables if each in used):
        is_defined = variable in outline.imported_variables or _is_set_by(nodes, variable)
        yield Slot(variable, "globals", values.get(variable, UNKNOWN), is_defined)
    for holder, _, function in (helper.rpartition(".") for helper in reach[1:]):
        if holder in ("", owner) and not function.startswith("__"):
            yield Slot(function, "attributes" if holder else "globals", Function(function), True)


def _is_set_by(functions: Sequence[ast.FunctionDef], variable: str) -> bool:
    nodes = (node for each in functions for node in ast.walk(each))
    return any(variable in assigned_by(node) for node in nodes if isinstance(node, ast.Assign))


def _parameters(function: ast.FunctionDef, key: str, call: Seen) -> Iterator[Slot]:
    names = [each.arg for each in (*function.args.posonlyargs, *function.args.args)]
    defaults = dict(zip(names[::-1], function.args.defaults[::-1], strict=False))
    for name in (each for each in names if each not in ("self", "cls")):
        usual = UNKNOWN
        with suppress(KeyError, ValueError, TypeError):
            usual = ast.literal_eval(defaults[name])
        yield Slot(name, key, call.arguments.get(name, usual), name in defaults)


def _attributes(outline: Outline, method: str) -> list[str]:
    """Those of its object that it uses, or that the methods which it calls do."""
    owner = method.partition(".")[0]
    methods = (outline.functions[n] for n in outline.reach[method] if n.startswith(f"{owner}."))
    nodes = (node for each in methods for node in ast.walk(each) if isinstance(node, ast.Attribute))
    names = (node.attr for node in nodes if getattr(node.value, "id", "") == "self")
    return [name for name in dict.fromkeys(names) if f"{owner}.{name}" not in outline.functions]


def _globals_of(function: ast.FunctionDef) -> set[str]:
    nodes = list(ast.walk(function))
    declared = {name for node in nodes if isinstance(node, ast.Global) for name in node.names}
    own = {node.arg for node in nodes if isinstance(node, ast.arg)} | assigned_by(function)
    return {node.id for node in nodes if isinstance(node, ast.Name)} - (own - declared)


def _calls_in(demo: Any, outline: Outline) -> dict[str, Seen]:
    """By function, with the globals at the end under ""."""
    places = {(node.name, first_line(node)): name for name, node in outline.functions.items()}
    rows = demo if isinstance(demo, list) else ()
    calls = {places.get((name, line), name): (given, shared) for name, line, given, shared in rows}

    def decode(value: Any, is_outermost: bool = True) -> Any:
        match value:
            case ["dict", pairs]:
                return {_hashable(decode(key)): decode(item, False) for key, item in pairs}
            case ["set", items]:
                return {_hashable(decode(item, False)) for item in items}
            case [kind, items] if kind in _SEQUENCES:
                return _SEQUENCES[kind](decode(item, False) for item in items)
            case ["array", items]:
                return Array(rows) if isinstance(rows := decode(items), list) else rows
            case ["function", name]:
                return Function(name)
            case ["object", [name, attributes]]:
                held = decode(attributes, False)
                held = held if isinstance(held, dict) else {}
                # A class with no constructor of its own, such as a dataclass, takes its attributes.
                if not (is_outermost and (constructor := calls.get(f"{name}.__init__"))):
                    return Thing(name, held, list(held.values()))
                return Thing(name, held, [decode(each, False) for _, each in constructor[0][1:]])
        return UNKNOWN if isinstance(value, list | dict) else value

    return {"": Seen()} | {
        name: Seen(*({key: decode(value) for key, value in pairs} for pairs in call))
        for name, call in calls.items()
    }


def _hashable(value: Any) -> Any:
    try:
        hash(value)
    except TypeError:
        return repr(value)
    return value
