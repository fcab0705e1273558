"""A game tree, once for each search of it. The data comes from `picture`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from grader.figures.drawing import LINE, render, text_width
from grader.figures.tree_placement import Room, lay_out

MOST_TEXT_ROWS = 60

MEANINGS = {
    "pruned": "never read, as it could not matter",
    "known": "the same state was read elsewhere",
    "estimated": "its estimate was read, which is free",
    "wasted": "read, though it could not matter",
    "skipped": "never read, though it had to be",
    "walked": "in a pruned part that was walked",
    "out of turn": "read before its turn",
    "too deep": "read, though below the depth limit",
    "too shallow": "estimated, where it had to be searched",
}
_FAULTS = frozenset(("wasted", "skipped", "walked", "out of turn", "too deep", "too shallow"))
_NEVER_READ = frozenset(("pruned", "unread", "known", "skipped", "walked"))


class _Label(NamedTuple):
    """`kind` is its class in the style sheet. Stepping may put any of `others` in its place."""

    kind: str
    text: str
    others: Sequence[str] = ()

    @property
    def width(self) -> int:
        bold = self.kind in ("backed", "yours") or self.text in _FAULTS
        return max(text_width(text, bold=bold) for text in (self.text, *self.others))


def html(data: dict[str, Any]) -> str:
    nodes, lecture = data["nodes"], data.get("lecture", False)
    searches = [search | _summary(search, briefly=lecture) for search in data["searches"]]
    for search in searches:
        search["steps"] = [step | {"changes": _changes(step)} for step in search["steps"]]
        search["labels"] = {node["label"]: list(_labels(node, search)) for node in nodes}
        if value := search.get("wrong_value"):
            search["labels"][nodes[0]["label"]].insert(1, _Label("yours", f"yours: {value}"))
    rooms = {}
    for name in (node["label"] for node in nodes):
        stacks = [search["labels"][name] for search in searches]
        width = max(label.width for stack in stacks for label in stack)
        rooms[name] = Room(width + (0 if lecture else 8), max(map(len, stacks)))
    used = {mark for search in searches for mark in search["marks"].values()}
    return render(
        "grader.figures",
        "tree.html",
        layout=lay_out(nodes, data["depth"], rooms),
        line=LINE,
        nodes=nodes,
        searches=searches,
        lecture=lecture,
        meanings={mark: meaning for mark, meaning in MEANINGS.items() if mark in used},
        faults=_FAULTS,
        never_read=_NEVER_READ,
    )


def _changes(step: dict[str, Any]) -> dict[str, dict[str, str]]:
    """The labels that a step rewrites, by kind and then by node."""
    windows = step.get("windows", {})
    changes = {
        "backed": step.get("learnt", {}),
        "alpha": {name: f"α={alpha}" for name, (alpha, _) in windows.items()},
        "beta": {name: f"β={beta}" for name, (_, beta) in windows.items()},
    }
    return {kind: texts for kind, texts in changes.items() if texts}


def _labels(node: dict[str, Any], search: dict[str, Any]) -> Iterator[_Label]:
    name, same_as = node["label"], node.get("same_as")

    def history(kind: str) -> list[str]:
        changed = (step["changes"].get(kind, {}) for step in search["steps"])
        return [texts[name] for texts in changed if name in texts]

    if node["player"]:
        yield _Label("backed", node["value"], history("backed"))
        yield from (_Label(k, texts[-1], texts) for k in ("alpha", "beta") if (texts := history(k)))
        if "estimate" in node:
            yield _Label("estimate", f"est. {node['estimate']}")
        if same_as:
            yield _Label("name", f"= {same_as}")
    else:
        yield _Label("name", f"{name} = {same_as}" if same_as else name)
    if (mark := search["marks"].get(name)) and not (node["player"] and mark in _NEVER_READ):
        yield _Label("mark", search["captions"][name])


def _summary(search: dict[str, Any], *, briefly: bool = False) -> dict[str, Any]:
    """Brief captions let a wide tree fit a slide."""
    steps, marks = search["steps"], search["marks"]
    visited = (step["nodes"][0] for step in steps[:-1])
    reads = [label for label in visited if marks[label] not in _NEVER_READ]
    turns = {
        label: _ordinal(n) if briefly else f"read {_ordinal(n)}"
        for n, label in enumerate(reads, 1)
        if marks[label] == "read"
    }
    cuts = {label: "cut" for label, mark in marks.items() if briefly and mark == "pruned"}
    return {
        "captions": marks | turns | cuts,
        "reads": reads,
        "first_wrong": next((n for n, step in enumerate(steps, 1) if "wrong" in step), 0),
        "windows": any("window" in step for step in steps),
    }


def _ordinal(n: int) -> str:
    """A bare number could be taken for the value that was read."""
    endings = {} if 10 < n % 100 < 14 else {1: "st", 2: "nd", 3: "rd"}
    return f"{n}{endings.get(n % 10, 'th')}"


def text(data: dict[str, Any]) -> str:
    nodes = {node["label"]: node for node in data["nodes"]}
    searches = [search | _summary(search) for search in data["searches"]]
    rows = [["", *(search["title"] for search in searches)]]
    for branch, node, ply in _outline(nodes, data["nodes"][0]["label"]):
        words = [node["label"], node["player"], node["value"]]
        if node.get("weight"):
            words.insert(0, f"p={node['weight']}")
        if "estimate" in node:
            words.append(f"(estimate {node['estimate']})")
        if node.get("same_as"):
            words.append(f"(same state as {node['same_as']})")
        if data["depth"] is not None and ply > data["depth"]:
            words.append("(below the limit)")
        cells = [_cell(search, node["label"]) for search in searches]
        if not ply:
            values = (search.get("wrong_value") for search in searches)
            cells = [
                ", ".join(filter(None, [cell, value and f"RETURNED {value}"]))
                for cell, value in zip(cells, values, strict=True)
            ]
        rows.append([branch + " ".join(filter(None, words)), *cells])
    left_out = len(rows) - 1 - MOST_TEXT_ROWS
    rows = rows[: MOST_TEXT_ROWS + 1]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ["    ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
    if left_out > 0:
        lines.append(f"… and {left_out} more, which the page draws.")
    for search in searches:
        if search["first_wrong"]:
            step = search["steps"][search["first_wrong"] - 1]
            lines += ["", f"First wrong step: {step['text']}"]
    return "\n".join(lines)


def _cell(search: dict[str, Any], label: str) -> str:
    caption: str = search["captions"].get(label, "")
    words = [caption.upper() if caption in _FAULTS else caption]
    return ", ".join(filter(None, [*words, "chosen" * (label == search["chosen"])]))


def _outline(nodes: dict[str, Any], root: str) -> Iterator[tuple[str, dict[str, Any], int]]:
    waiting = [(root, "", "", 0)]
    while waiting:
        label, branch, indent, ply = waiting.pop()
        yield branch, nodes[label], ply
        for position, child in enumerate(reversed(nodes[label]["children"])):
            fork, stem = ("├─ ", "│  ") if position else ("└─ ", "   ")
            waiting.append((child, indent + fork, indent + stem, ply + 1))
