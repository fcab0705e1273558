"""The figures for stored searches: of a game tree, and of a graph."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from grader.core.text import listing
from grader.figures.model import (
    Change,
    Edge,
    Figure,
    Graph,
    Label,
    Mark,
    Node,
    Search,
    Shape,
    Step,
    Style,
    Term,
    Tree,
)

_MEANINGS = {
    "pruned": "never read, as it could not matter",
    "known": "the same state was read elsewhere",
    "finished": "the game ends there, so its value need not be read",
    "estimated": "its estimate was read, which is free",
    "wasted": "read, though it could not matter",
    "skipped": "never read, though it had to be",
    "walked": "in a pruned part that was walked",
    "out of turn": "read before its turn",
    "too deep": "read, though below the depth limit",
    "too shallow": "estimated, where it had to be searched",
}
_FAULTS = frozenset(("wasted", "skipped", "walked", "out of turn", "too deep", "too shallow"))
_NEVER_READ = frozenset(("pruned", "unread", "known", "finished", "skipped", "walked"))
# A node that is not searched has no player.
_SHAPES: dict[str, Shape] = {"MAX": "up", "MIN": "down", "CHANCE": "round", "": "box"}
_PLAYERS = {"MAX": "△ MAX", "MIN": "▽ MIN", "CHANCE": "○ chance, with probabilities on its edges"}


def game_tree(data: dict[str, Any]) -> Figure:
    nodes = {node["label"]: node for node in data["nodes"]}
    is_lecture = data.get("lecture", False)
    root = _tree_node(nodes, data["nodes"][0]["label"])
    searches = [_tree_search(root, search, is_lecture) for search in data["searches"]]
    tree = Tree(root, searches, data["depth"], compact=is_lecture)
    board = Figure.from_data(data["position"]).parts if "position" in data else []
    return Figure("", [*board, tree], list(_tree_key(data, is_lecture)))


def _tree_node(nodes: dict[str, Any], name: str) -> Node:
    node = nodes[name]
    player, value, same_as = node["player"], node["value"], node.get("same_as")
    description = f"{name} {player} {value}" if player else f"{name} {value}"
    if player:
        labels = [Label(value, "backed")]
        if "estimate" in node:
            labels.append(Label(f"est. {node['estimate']}", "estimate"))
            description += f" (estimate {node['estimate']})"
        if same_as:
            labels.append(Label(f"= {same_as}", "name"))
    else:
        labels = [Label(f"{name} = {same_as}" if same_as else name, "name")]
    if same_as:
        description += f" (same state as {same_as})"
    return Node(
        name if player else value,
        [_tree_node(nodes, child) for child in node["children"]],
        _SHAPES[player],
        labels=labels,
        name=name,
        weight=node.get("weight", ""),
        description=description,
        move=node.get("move", ""),
    )


def _tree_search(root: Node, search: dict[str, Any], is_lecture: bool) -> Search:
    steps = [_tree_step(step) for step in search["steps"]]
    marks, captions = search["marks"], _captions(search)
    nodes = list(root.walk())
    under_a_cut = {
        child.key
        for node in nodes
        if marks.get(node.key) == "pruned"
        for child in node.children
        if child
    }
    windows: dict[str, dict[str, Label]] = {}
    for name, kind, text in (change for step in steps for change in step.changes):
        if kind != "backed":
            windows.setdefault(name, {})[kind] = Label(text, kind)

    marked = []
    for node in nodes:
        mark, caption = marks.get(node.key, ""), captions.get(node.key, "")
        labels = list(windows.get(node.key, {}).values())
        # A dashed shape is enough for an inner node, as its leaves are labelled.
        if mark and (node.shape == "box" or mark not in _NEVER_READ):
            labels.append(Label(_brief(caption) if is_lecture else caption))
        words = [caption.upper() if mark in _FAULTS else caption] if mark else []
        if node is root and (value := search.get("wrong_value")):
            labels.append(Label(f"yours: {value}", "yours"))
            words.append(f"RETURNED {value}")
        styles = _styles(mark, node.key in under_a_cut)
        marked.append(Mark(node.key, styles, labels, ", ".join(words)))
    route = [root.key, search["chosen"]] if search["chosen"] else []
    return Search(search["title"], steps, marked, route)


def _styles(mark: str, is_under_a_cut: bool) -> list[Style]:
    styles: list[Style] = []
    if mark == "read":
        styles.append("read")
    if mark in _FAULTS:
        styles.append("fault")
    if mark in _NEVER_READ:
        styles.append("absent")
    if mark == "pruned" and not is_under_a_cut:
        styles.append("cut")
    return styles


def _captions(search: dict[str, Any]) -> dict[str, str]:
    """Each node's mark, with the order of the reads."""
    marks: dict[str, str] = search["marks"]
    visited = (step["nodes"][0] for step in search["steps"][:-1])
    reads = [name for name in visited if marks[name] not in _NEVER_READ]
    return marks | {
        name: f"read {_ordinal(n)}" for n, name in enumerate(reads, 1) if marks[name] == "read"
    }


def _brief(caption: str) -> str:
    """Brief captions let a wide tree fit a slide."""
    return "cut" if caption == "pruned" else caption.removeprefix("read ")


def _ordinal(n: int) -> str:
    """A bare number could be taken for the value that was read."""
    endings = {} if 10 < n % 100 < 14 else {1: "st", 2: "nd", 3: "rd"}
    return f"{n}{endings.get(n % 10, 'th')}"


def _tree_step(step: dict[str, Any]) -> Step:
    changes = [Change(name, "backed", value) for name, value in step.get("learnt", {}).items()]
    for name, (alpha, beta) in step.get("windows", {}).items():
        changes += [Change(name, "alpha", f"α={alpha}"), Change(name, "beta", f"β={beta}")]
    asides = []
    if "window" in step:
        alpha, beta = step["window"]
        asides.append(f"Earlier reads prove α = {alpha}, β = {beta}.")
    if "variables" in step:
        variables = ", ".join(f"`{name}` = {value}" for name, value in step["variables"])
        asides.append(f"Your variables: {variables}.")
    return Step(step["text"], step["nodes"], step.get("wrong", False), asides, changes=changes)


def _tree_key(data: dict[str, Any], is_lecture: bool) -> Iterator[str | Term]:
    nodes, searches = data["nodes"], data["searches"]
    players = {node["player"] for node in nodes}
    yield from (entry for player, entry in _PLAYERS.items() if player in players)
    if is_lecture:
        yield "Beside a shape: what is known of its value, and its α and β"
        yield "1st, 2nd: the order of the reads"
        yield "cut: pruned"
    else:
        yield "Beside a shape: its true backed-up value"
        if any("estimate" in node for node in nodes):
            yield Term("est.", "its estimate, which is no true value")
        if any("same_as" in node for node in nodes):
            yield "“=”: a state that is reached again"
        used = {mark for search in searches for mark in search["marks"].values()}
        for mark, meaning in _MEANINGS.items():
            if mark in used:
                yield Term(mark, meaning, is_fault=mark in _FAULTS)
        if any("window" in step for search in searches for step in search["steps"]):
            yield Term(
                "α and β",
                "what the earlier reads had proven. "
                "The variables in your code may hold something else",
            )
    if any("move" in node for node in nodes):
        yield "On an edge: the move"
    yield "Thick edge: the move chosen"


def search_graph(data: dict[str, Any]) -> Figure:
    states, estimates, endless = data["states"], data["estimates"], data["endless"]
    nodes = []
    for state in states:
        labels, description = [], state
        if estimates:
            labels.append(Label(f"h {estimates[state]}", "estimate"))
            description += f" (h {estimates[state]})"
        if state == endless:
            labels.append(Label("…", "name"))
        shape: Shape = "double" if state in data["goals"] else "round"
        nodes.append(Node(state, shape=shape, labels=labels, description=description))

    goals = listing(data["goals"], "or")
    heading = f"From {states[0]} to {goals}" if goals else f"From {states[0]}, with no goal"
    key = [
        "▶ the start",
        "Double ring: a goal",
        "On an edge: its cost",
        "#: the step at which a state is expanded",
        "Dashed: waiting, at the step shown",
        "Thick edges: the path returned",
    ]
    if estimates:
        key.append("g: the cost so far; h: the estimate; f: their sum")
    if endless:
        key.append("“…”: a branch that goes on for ever")
        heading += f". After {endless}, a branch goes on for ever"
    edges = [Edge(*edge) for edge in data["edges"]]
    searches = [_graph_search(search) for search in data["searches"]]
    return Figure("", [Graph(nodes, edges, searches, heading=heading)], key)


def _graph_search(search: dict[str, Any]) -> Search:
    turns: dict[str, str] = {}
    changes: dict[int, list[Change]] = {}
    for number, state in enumerate(search["expanded"], 1):
        turns[state] = f"{turns[state]}, {number}" if state in turns else f"#{number}"
        changes[number] = [Change(state, "turns", turns[state])]
    steps = [
        Step(
            step["text"],
            [step["state"]] if step["state"] else [],
            step["wrong"],
            waiting=step["waiting"],
            changes=changes.get(number, ()),
        )
        for number, step in enumerate(search["steps"], 1)
    ]
    marks = [Mark(state, ["read"], [Label(text, "turns")]) for state, text in turns.items()]
    return Search(search["title"], steps, marks, search["route"])
