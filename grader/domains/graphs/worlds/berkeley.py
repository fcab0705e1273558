"""A `SearchProblem` made from a dict, for trying out your search. Do not hand this file in.

    problem = Problem({"S": {"A": 1, "G": 5}, "A": {"G": 2}}, estimates={"S": 3, "A": 2})
    print(aStarSearch(problem, problem.heuristic), problem.expanded)

Each state has its successors and their costs. The action "S->A" leads from S to A. The start is
S and the goal G, unless you pass `start="A"` or `goals=["B", "C"]`. With
`values={"S": (0, 0), ...}`, the search gets those in place of the states' names.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from grader.domains.graphs.worlds.explorer import Explorer

ILLEGAL = 999999


class Problem(Explorer):
    def getStartState(self) -> Any:
        return self._start

    def isGoalState(self, state: Any) -> bool:
        return self._facts(state)[0]

    def getSuccessors(self, state: Any) -> list[tuple[Any, str, float]]:
        """A new list of (next state, action, cost)."""
        return [(to, action, cost) for action, to, cost in self._expand(state)]

    def getCostOfActions(self, actions: Iterable[str] | None) -> float:
        if actions is None:
            return ILLEGAL
        state, costs = self._start, []
        for action in actions:
            if (step := self._step(state, action)) is None:
                return ILLEGAL
            state = step[1]
            costs.append(step[2])
        return sum(costs)

    # The names in some editions.
    expand, getCostOfActionSequence = getSuccessors, getCostOfActions

    def getActions(self, state: Any) -> list[str]:
        return [action for action, _, _ in self._expand(state)]

    def getNextState(self, state: Any, action: str) -> Any:
        return self._taking(state, action)[1]

    def getActionCost(self, state: Any, action: str, next_state: Any) -> float:
        return self._taking(state, action)[2]

    def heuristic(self, state: Any, problem: object = None) -> float:
        return self._facts(state)[1]
