"""A tree and the searches made of it, as data for the tree painter."""

from __future__ import annotations

from typing import Any

from grader.kinds.tree import proof
from grader.kinds.tree.evidence import first_breach, needed_but_unread
from grader.kinds.tree.shape import Expected, Tree
from grader.results import Picture
from grader.suite import Run, Task
from grader.text import number


def draw(task: Task, expected: Expected, run: Run) -> Picture:
    tree = expected.tree
    marks = _marks(tree, run.reads)
    marks |= dict.fromkeys(needed_but_unread(tree, run.reads), "skipped")
    breach = first_breach(task, tree, run) if "pruning" in task.points else None
    if breach is not None:
        marks[breach.leaf] = breach.reason
    return Picture(
        "tree", {"nodes": _nodes(tree), "marks": [marks.get(n, "") for n in range(tree.size)]}
    )


def _marks(tree: Tree, reads: tuple[int, ...]) -> dict[int, str]:
    return {leaf: "read" if leaf in reads else "pruned" for leaf in tree.leaves}


def _nodes(tree: Tree) -> list[dict[str, Any]]:
    values = proof.backed_up_values(tree)
    return [
        {
            "label": tree.labels[node],
            "player": tree.players[node],
            "children": list(tree.branches[node]),
            "value": number(values[node]),
        }
        for node in range(tree.size)
    ]
