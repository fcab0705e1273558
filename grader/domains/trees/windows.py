"""For a lecture: α and β at each node, as they are written on a blackboard."""

from __future__ import annotations

from collections.abc import Sequence
from math import inf
from typing import Any

from grader.domains.trees.proof import average
from grader.domains.trees.shape import Tree
from grader.domains.trees.steps import backed_up
from grader.domains.trees.worlds.notation import CHANCE, MAX


def add_windows(tree: Tree, reads: Sequence[int], steps: Sequence[dict[str, Any]]) -> None:
    """Give each step of a search from the left `windows`: the nodes whose α or β it sets. A node
    inherits both from its parent, and tightens one whenever a child returns."""
    step_of = {label: step for step in reversed(steps) for label in step["nodes"]}
    reached = tree.reached(reads)

    def write(node: int, alpha: float, beta: float, at: int) -> None:
        windows = step_of[tree.labels[at]].setdefault("windows", {})
        windows[tree.labels[node]] = [backed_up(tree, alpha), backed_up(tree, beta)]

    def visit(node: int, alpha: float, beta: float) -> tuple[float, int]:
        """The value that it returns, and the node at whose step it does."""
        if node in tree.leaves:
            return tree.values[node], node
        if tree.players[node] == CHANCE:
            outcomes = [visit(child, -inf, inf) for child in tree.branches[node]]
            return average(tree, node, [value for value, _ in outcomes]), outcomes[-1][1]
        maximising, values = tree.players[node] == MAX, []
        write(node, alpha, beta, at := tree.leaves_in_order(node)[0])
        for child in tree.branches[node]:
            if child not in reached:
                at = child
                break
            value, at = visit(child, alpha, beta)
            values.append(value)
            alpha, beta = (max(alpha, value), beta) if maximising else (alpha, min(beta, value))
            write(node, alpha, beta, at)
        return max(values) if maximising else min(values), at

    visit(0, -inf, inf)
