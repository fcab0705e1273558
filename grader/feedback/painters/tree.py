"""A game tree, once for each search of it. The data comes from `grader.kinds.tree.picture`."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from grader.feedback.rendering import render
from grader.feedback.tree_layout import lay_out

MOST_TEXT_ROWS = 60

MEANINGS = {
    "pruned": "never read, as it could not matter",
    "known": "the same state was read elsewhere",
    "estimated": "its estimate was read, which is free",
    "wasted": "read, though it could not matter",
    "skipped": "never read, though it had to be",
    "out of turn": "read before its turn",
    "too deep": "read, though below the depth limit",
    "too shallow": "estimated, where it had to be searched",
}
_FAULTS = frozenset(("wasted", "skipped", "out of turn", "too deep", "too shallow"))
_NEVER_READ = frozenset(("pruned", "unread", "known", "skipped"))


def html(data: dict[str, Any]) -> str:
    searches = [search | _summary(search) for search in data["searches"]]
    used = {mark for search in searches for mark in search["marks"].values()}
    return render(
        "tree.html",
        layout=lay_out(data["nodes"], data["depth"], wide_marks=any(len(m) > 8 for m in used)),
        searches=searches,
        players={node["player"] for node in data["nodes"]},
        meanings={mark: meaning for mark, meaning in MEANINGS.items() if mark in used},
        faults=_FAULTS,
        never_read=_NEVER_READ,
    )


def _summary(search: dict[str, Any]) -> dict[str, Any]:
    steps, marks = search["steps"], search["marks"]
    visited = (step["nodes"][0] for step in steps[:-1])
    reads = [label for label in visited if marks[label] not in _NEVER_READ]
    turns = {label: _turn(n) for n, label in enumerate(reads, 1) if marks[label] == "read"}
    return {
        "captions": marks | turns,
        "reads": reads,
        "first_wrong": next((n for n, step in enumerate(steps, 1) if "wrong" in step), 0),
        "windows": any("window" in step for step in steps),
    }


def _turn(n: int) -> str:
    """An ordinal, as a bare number could be taken for the value that was read."""
    endings = {} if 10 < n % 100 < 14 else {1: "st", 2: "nd", 3: "rd"}
    return f"read {n}{endings.get(n % 10, 'th')}"


def text(data: dict[str, Any]) -> str:
    nodes = {node["label"]: node for node in data["nodes"]}
    searches = [search | _summary(search) for search in data["searches"]]
    rows = [["", *(search["title"] for search in searches)]]
    for branch, node, ply in _outline(nodes, data["nodes"][0]["label"]):
        words = [node["label"], node["player"], node["value"]]
        if node.get("weight"):
            words.insert(0, f"p={node['weight']}")
        if node.get("same_as"):
            words.append(f"(same state as {node['same_as']})")
        if data["depth"] is not None and ply > data["depth"]:
            words.append("(below the limit)")
        cells = [_cell(search, node["label"]) for search in searches]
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
