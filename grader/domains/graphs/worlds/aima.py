"""A graph as aima-python's `Problem`, for trying out your search. Do not hand this file in.

    problem = Problem({"S": {"A": 1, "G": 5}, "A": {"G": 2}}, estimates={"S": 3, "A": 2})
    print(astar_search(problem, problem.h).solution(), problem.expanded)

Each state has its successors and their costs. The action "S->A" leads from S to A. The start is
S and the goal G, unless you pass `start="A"` or `goals=["B", "C"]`. With
`values={"S": (0, 0), ...}`, the search gets those in place of the states' names.
"""

from __future__ import annotations

from math import inf
from typing import Any

from grader.domains.graphs.worlds.explorer import Explorer
from grader.domains.graphs.worlds.graph import MOST_EXPANSIONS


class Problem(Explorer):
    """It has the method names of the book's third edition and of its fourth."""

    @property
    def initial(self) -> Any:
        return self._start

    def actions(self, state: Any) -> list[str]:
        return [action for action, _, _ in self._expand(state)]

    def result(self, state: Any, action: str) -> Any:
        return self._taking(state, action)[1]

    def goal_test(self, state: Any) -> bool:
        return self._facts(state)[0]

    is_goal = goal_test

    def path_cost(self, c: float, state1: Any, action: str, state2: Any) -> float:
        return c + self.action_cost(state1, action, state2)

    def action_cost(self, s: Any, a: str, s1: Any) -> float:
        return self._taking(s, a)[2]

    def h(self, node: Any) -> float:
        return self._facts(getattr(node, "state", node))[1]


def solution(node: Any) -> Any:
    """The actions that lead to a `Node`. Anything else is returned as it is."""
    if not hasattr(node, "parent"):
        return node
    if getattr(node, "path_cost", 0) == inf:  # The fourth edition's `failure`.
        return None
    actions: list[Any] = []
    while node.parent is not None and len(actions) <= MOST_EXPANSIONS:
        actions.append(node.action)
        node = node.parent
    return actions[::-1]
