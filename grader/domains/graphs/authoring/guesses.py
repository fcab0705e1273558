"""Which searches of a graph a function may be a solution to."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import product
from typing import Any

from grader.contract.guessing import (
    UNKNOWN,
    Entry,
    Guess,
    Keys,
    Option,
    Slot,
    Stricter,
    Thing,
    answers,
    calls,
    is_table,
    like,
    literal,
    scratch,
    words_in,
)
from grader.domains.graphs.authoring import board_guesses
from grader.domains.graphs.authoring.algorithms import (
    ABOUT,
    GOAL,
    HEURISTIC,
    NO_PATH,
    QUICK,
    START,
    algorithms_of,
    answer_forms,
    rank_of,
)
from grader.domains.graphs.authoring.typed import Typed, typed_graph

_GRAPH = "graph|adj|^g$|^mat|edges|tree|neighbo|network|map$|^cost(s|_matrix)?$|connections|roads"
_SIZE = "^[nv]$|size|^num|vertices|^n_|count$|^nodes$"
_WEIGHTED = ("pairs", "dict", "cost_first")
_LIMITS = {"cpu_seconds_after_timeout": 0.15}
_LOOSE = {"kind": "graph", "directed": False, "no_path": False, "limits": _LIMITS}
_RETURNED_COST = Stricter(
    "the cost that is returned", {"returns": ["path", "cost"], "answer": "(output, returned)"}
)
_ORDER = Stricter("the order of expansion", {"points": {"order": 5}})


def guesses(entry: Entry) -> Iterator[Guess]:
    yield from board_guesses.guesses(entry)
    if any(slot.is_called("^problem$") for slot in entry.parameters):
        yield from _on_a_problem(entry)
    elif not entry.function and entry.reads_input and (typed := typed_graph(entry.text)).interface:
        yield from _on_a_typed_graph(entry, typed)
    elif graph := _graph_slot(entry):
        held = (Slot(name, "attributes", each) for name, each in _held(graph.value).items())
        for algorithm in algorithms_of(entry, any(map(_is_heuristic, [*entry.slots, *held]))):
            for form in _forms(entry, graph, algorithm):
                yield from _on_a_graph(entry, graph, algorithm, form)


def _on_a_problem(entry: Entry) -> Iterator[Guess]:
    interface = "berkeley" if entry.mentions("getStartState") else "problem"
    interface = "aima" if entry.mentions(r"\.initial\b") else interface
    forms: list[Keys] = [{}, {"returns": ["path", "cost"]}, {"returns": ["path"]}]
    thrift = Stricter("expanding no state in vain", {"points": {"expansions": 5}})
    for algorithm in algorithms_of(entry, len(entry.parameters) > 1):
        points = {"path": 10} | ({} if algorithm in ("depth_first", "greedy") else {"cost": 10})
        keys = {"kind": "graph", "interface": interface, "algorithm": algorithm, "no_path": False}
        for form in forms:
            table = {**keys, **form, "points": points, "limits": _LIMITS}
            about = f"{ABOUT[algorithm]} of a problem"
            yield Guess(about, table, rank_of(entry), QUICK, [NO_PATH, _ORDER, thrift])


def _forms_of(value: Any) -> list[dict[str, Any]]:
    """The keys for each form that this graph may have. Empty if it is no graph."""
    if isinstance(value, dict):
        states = "numbers" if all(type(state) is int for state in value) else "letters"
        forms = _entry_forms(list(value.values()), set(value))
        return [{"interface": "dict", "successors": each, "states": states} for each in forms]
    if not isinstance(value, list | tuple) or len(value) < 3:
        return []
    if all(row == value[0] for row in value):
        return []
    found: list[dict[str, Any]] = []
    if is_table(value) and len(value[0]) == len(value) and not isinstance(value[0][0], str):
        found.append({"interface": "matrix"})
    if is_table(value) and len(value[0]) in (2, 3) and not isinstance(value[0], str):
        found += _lists_of_edges(
            "numbers" if type(value[0][0]) is int else "letters", len(value[0]) == 3
        )
    forms = _entry_forms(value, set(range(len(value))))
    return [*found, *({"interface": "list", "successors": each} for each in forms)]


def _lists_of_edges(states: str, weighted: bool) -> list[dict[str, Any]]:
    keys = {"interface": "edges", "states": states, "weighted": weighted}
    return [keys | {"directed": True}, keys]


def _entry_forms(entries: Sequence[Any], states: set[Any]) -> list[str]:
    filled = [each for each in entries if each]
    if not filled or not all(isinstance(each, list | tuple | set | dict) for each in filled):
        return []
    if isinstance(filled[0], dict):
        return ["dict"]
    items = [item for each in filled for item in each]
    if not all(isinstance(item, list | tuple) and len(item) == 2 for item in items):
        are_states = all(isinstance(i, str | int) for i in items) and not states.isdisjoint(items)
        return ["set" if isinstance(filled[0], set) else "names"] if are_states else []
    known = [sum(str(item[at]) in map(str, states) for item in items) for at in (0, 1)]
    return ["pairs", "cost_first"] if known[0] >= known[1] else ["cost_first", "pairs"]


def _held(value: Any) -> dict[str, Any]:
    """For an object of a graph class, its attributes."""
    return dict(value.attributes) if isinstance(value, Thing) else {}


def _graph_in(value: Any) -> Any:
    return next(filter(_forms_of, _held(value).values()), value)


def _graph_slot(entry: Entry) -> Slot | None:
    """A parameter comes before a global, and the one with the likelier name before another."""
    slots = [s for s in entry.slots if not (s.is_function or isinstance(s.value, int | str))]
    shaped = [slot for slot in slots if _forms_of(_graph_in(slot.value))]
    named = [slot for slot in slots if slot.is_called(_GRAPH)]
    return next(iter([*(slot for slot in shaped if slot in named), *shaped, *named]), None)


def _forms(entry: Entry, graph: Slot, algorithm: str) -> list[dict[str, Any]]:
    """Where the code reads its graph from the keyboard, the demo says little."""
    counts_steps = algorithm in ("depth_first", "breadth_first")
    forms = _forms_of(_graph_in(graph.value))
    if not forms or entry.is_about(r"\binput\("):
        entries = ("names", *_WEIGHTED) if counts_steps else (*_WEIGHTED, "names")
        forms += [{"interface": "dict", "successors": each} for each in entries]
        forms += [{"interface": "matrix"}]
        forms += [{"interface": "list", "successors": each} for each in entries if each != "dict"]
        forms += _lists_of_edges("numbers", not counts_steps) if graph.is_called("edges") else []
    has_a_table = _costs_slot(entry) or any(map(_is_costs, _held(graph.value).values()))
    for form in forms:
        has_costs = form.get("successors") in _WEIGHTED or not counts_steps
        is_bare = form.get("successors") in ("names", "set") and not has_a_table
        form.setdefault("weighted", has_costs and not is_bare)
    return forms


def _is_costs(value: Any) -> bool:
    """Whether it is a table of each edge's cost, which lies beside the graph."""
    return isinstance(value, dict) and isinstance(next(iter(value), None), tuple)


def _costs_slot(entry: Entry) -> Slot | None:
    return next((slot for slot in entry.slots if _is_costs(slot.value)), None)


def _is_heuristic(slot: Slot) -> bool:
    return slot.is_called(HEURISTIC) and not isinstance(slot.value, int | float | str)


def _roles(entry: Entry, graph: Slot, form: Keys) -> dict[Slot, list[Option]]:
    roles: dict[Slot, list[Option]] = {graph: _graph_options(graph, form)}
    if costs := _costs_slot(entry):
        roles.setdefault(costs, ["costs"])
    for slot in (slot for slot in entry.slots if slot not in roles):
        is_callable = slot.is_function or entry.mentions(rf"\b{slot.name}\(")
        if _is_heuristic(slot):
            table = "list(estimates.values())" if isinstance(slot.value, list) else "estimates"
            roles[slot] = ["heuristic" if is_callable else table]
        elif slot.is_function and not slot.is_parameter:
            continue
        elif slot.is_called(GOAL) and is_callable:
            roles[slot] = ["lambda state: state == goal"]
        elif slot.is_called(GOAL) and not isinstance(slot.value, bool):
            are_many = isinstance(slot.value, list | set | tuple) or slot.is_called("s$")
            roles[slot] = ["[goal]" if are_many else "goal"]
        elif slot.is_called(START):
            roles[slot] = ["start"]
    return roles | _unnamed_ends(entry, roles)


def _unnamed_ends(entry: Entry, roles: Mapping[Slot, list[Option]]) -> dict[Slot, list[Option]]:
    """A parameter that may hold a state is the start, and the next one the goal."""
    free = [
        slot
        for slot in entry.parameters
        if slot not in roles and not slot.is_called("size|^num|depth|limit|level|cost|visit|path")
        if isinstance(slot.value, str | int) or slot.value in (UNKNOWN, None)
    ]
    states = [slot for slot in free if not slot.is_called(_SIZE)] or free[:1]
    ends: dict[Slot, list[Option]] = {}
    if states and not any(slot.is_parameter and each == ["start"] for slot, each in roles.items()):
        ends[states.pop(0)] = ["start"]
    if states and not any("goal" in each[0] for each in roles.values()):
        ends[states[0]] = ["goal", *scratch(states[0])]
    return ends


def _graph_options(graph: Slot, form: Keys) -> list[Option]:
    """A matrix may mark a missing edge by a large number, or by -1."""
    if isinstance(graph.value, Thing):
        return [_graph_object(graph.value)]
    if form["interface"] != "matrix" or not is_table(graph.value):
        return ["graph"]
    cells = (cell for row in graph.value for cell in row if not isinstance(cell, str))
    marks = [cell for cell in cells if cell is None or not 0 <= cell < 999]
    marked = [f"[[cost or {literal(mark)} for cost in row] for row in graph]" for mark in marks[:1]]
    return [like(graph.value, each) for each in (*marked, "graph")]


def _graph_object(demo: Thing) -> str:
    """One of the solution's own class, which holds the case's graph."""
    table, inputs = _graph_in(demo), {}
    for name, value in demo.attributes.items():
        slot = Slot(name, "attributes", value)
        if value is table:
            inputs[name] = "graph"
        elif _is_heuristic(slot):
            inputs[name] = "estimates"
        elif _is_costs(value):
            inputs[name] = "costs"
        elif type(value) is int and slot.is_called(_SIZE):
            inputs[name] = "n"
    built = ("graph" if each == table else str(literal(each)) for each in demo.built_from)
    given = ", ".join(f"{name}={each}" for name, each in inputs.items())
    return f"having(module.{demo.class_name}({', '.join(built)}), {given})"


def _options(roles: Mapping[Slot, list[Option]], size: int | None, slot: Slot) -> list[Option]:
    if slot in roles:
        return roles[slot]
    value = slot.value
    if slot.is_function:
        return scratch(slot)
    if slot.is_called("limit|max_?dep") or (slot.is_called("depth") and value):
        return [30, 0]
    if slot.is_called("^nodes$|vertices|states") and not isinstance(value, int):
        return ["states", "n"]
    if slot.is_called(_SIZE) and (value is UNKNOWN or type(value) is int):
        return ["n", None] if slot.is_optional else ["n"]
    if isinstance(value, list | set) and len(value) == 1 and slot.key == "arguments":
        return ["[start]" if isinstance(value, list) else "{start}"]
    return scratch(slot, size, "states")


def _on_a_graph(entry: Entry, graph: Slot, algorithm: str, form: Keys) -> Iterator[Guess]:
    roles = _roles(entry, graph, form)
    size = len(demo) if isinstance(demo := _graph_in(graph.value), dict | list) else None
    for call in calls(entry, partial(_options, roles, size)):
        forms = _answer_forms(entry, algorithm, form, "goal" in words_in(call))
        for (answer, stricter), keys in product(forms, answers(entry, call)):
            table = _without_defaults({**_LOOSE, "algorithm": algorithm, **form, **keys, **answer})
            is_split = keys.get("answer") == "printed" and answer["returns"] == ["path"]
            if is_split and entry.mentions(r"return \w*(cost|dist|\bg\b)\w*(\[\w+\])?\n"):
                stricter = [*stricter, _RETURNED_COST]
            yield Guess(f"{ABOUT[algorithm]} of a graph", table, rank_of(entry), QUICK, stricter)


def _on_a_typed_graph(entry: Entry, typed: Typed) -> Iterator[Guess]:
    lines, interface, weighted = typed
    call = {"script": True, "input": lines}
    for algorithm in algorithms_of(entry, "estimates" in words_in(call)):
        is_weighted = weighted and (interface == "edges" or not algorithm.endswith("_first"))
        forms = [{"interface": interface, "weighted": is_weighted}]
        if interface == "edges":
            forms = [*_lists_of_edges("letters", weighted), *_lists_of_edges("numbers", weighted)]
        for form in forms:
            for answer, stricter in _answer_forms(entry, algorithm, form, "goal" in words_in(call)):
                keys = {**_LOOSE, "algorithm": algorithm, **form, **call, **answer}
                about = f"{ABOUT[algorithm]} of a graph"
                yield Guess(about, _without_defaults(keys), rank_of(entry), QUICK, stricter)


def _answer_forms(
    entry: Entry, algorithm: str, form: Keys, has_goal: bool
) -> Iterator[tuple[Keys, list[Stricter]]]:
    shapes, seen = [NO_PATH], []
    if form["interface"] != "edges":
        shapes.append(Stricter("edges that lead one way", {"directed": None}))
    if form["interface"] in ("dict", "list"):
        seen = [_ORDER, Stricter("stopping at the goal", {"points": {"expansions": 5}})]
    if not has_goal and algorithm == "uniform_cost":
        yield {"returns": ["distances"], "points": {"cost": 10}}, [*shapes, *seen[:1]]
    if has_goal or entry.mentions("== 'G'"):
        for keys, stricter in answer_forms(entry, algorithm):
            yield keys, [*stricter, *shapes, *seen[: 1 + ("cost" in keys["points"])]]
    order = {"returns": ["order"], "points": {"order": 10}}
    yield order | ({"start_is_goal": False} if has_goal else {}), shapes
    if not has_goal and algorithm == "breadth_first":
        yield {"returns": ["distances"], "points": {"cost": 10}}, [*shapes, *seen[:1]]


def _without_defaults(table: Keys) -> dict[str, Any]:
    """`successors` says whether there are costs, and states are letters unless it is said."""
    implied: dict[str, Any] = {"states": "letters", "directed": True}
    if "successors" in table:
        implied["weighted"] = table["successors"] in _WEIGHTED
    return {key: value for key, value in table.items() if implied.get(key, UNKNOWN) != value}
