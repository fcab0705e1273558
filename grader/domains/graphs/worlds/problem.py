"""A search problem made from a dict, for trying out your search. Do not hand this file in.

    problem = Problem({"S": {"A": 1, "G": 5}, "A": {"G": 2}}, estimates={"S": 3, "A": 2})
    print(a_star(problem, problem.heuristic), problem.expanded)

Each state has its successors and their costs. The action "S->A" leads from S to A. The start is
S and the goal G, unless you pass `start="A"` or `goals=["B", "C"]`. With
`values={"S": (0, 0), ...}`, the search gets those in place of the states' names.
"""

from __future__ import annotations

from typing import Any

from grader.domains.graphs.worlds.explorer import Explorer
from grader.domains.graphs.worlds.graph import Step


class Problem(Explorer):
    @property
    def start(self) -> Any:
        return self._start

    def is_goal(self, state: Any) -> bool:
        return self._facts(state)[0]

    def successors(self, state: Any) -> list[Step]:
        """A new list of (action, next state, cost)."""
        return list(self._expand(state))

    def heuristic(self, state: Any) -> float:
        return self._facts(state)[1]
