"""A `SearchProblem` made from a dict, for trying out your search. Do not hand this file in.

    problem = Problem({"S": {"A": 1, "G": 5}, "A": {"G": 2}}, estimates={"S": 3, "A": 2})
    print(aStarSearch(problem, problem.heuristic), problem.expanded)

Each state has its successors and their costs. The action "S->A" leads from S to A. The start is
S and the goal G, unless you pass `start="A"` or `goals=["B", "C"]`. With
`values={"S": (0, 0), ...}`, the search gets those in place of the states' names.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

# (action, next state, cost)
Step = tuple[str, Any, float]
# (whether it is a goal, its estimate, its name)
Facts = tuple[bool, float, str]

MOST_EXPANSIONS = 300


class Graph(NamedTuple):
    """
    edges      each state's successors, in order, each with its cost or with [cost, action]
    estimates  the heuristic, which is 0 for a state that is not listed
    endless    a state, say A, that also leads on to A+1, A+2 and so on for ever
    values     what a search is given for each state in place of its name, such as a tuple
    """

    edges: Mapping[str, Mapping[str, Any]]
    start: str = "S"
    goals: Sequence[str] = ("G",)
    estimates: Mapping[str, float] = {}
    endless: str = ""
    values: Mapping[str, Any] = {}

    @property
    def most_expansions(self) -> int:
        """Enough even for a search that starts again at each depth."""
        return max(MOST_EXPANSIONS, len(self.edges) ** 2)

    def steps(self, state: str) -> list[Step]:
        steps = [
            (edge[1], to, edge[0]) if isinstance(edge, list) else (f"{state}->{to}", to, edge)
            for to, edge in self.edges.get(state, {}).items()
        ]
        root, _, beyond = state.partition("+")
        if root == self.endless:
            to = f"{root}+{int(beyond or 0) + 1}"
            steps.append((f"{state}->{to}", to, 1))
        return steps

    def estimate(self, state: str) -> float:
        return self.estimates.get(state.partition("+")[0], 0)

    def value(self, state: str) -> Any:
        return self.values.get(state, state)

    def facts(self, state: str) -> Facts:
        return state in self.goals, self.estimate(state), state

    def beginning(self) -> tuple[Any, Facts, int]:
        """All that a search is told at first."""
        return self.value(self.start), self.facts(self.start), self.most_expansions

    def answer(self, state: Any) -> tuple[list[Step], dict[Any, Facts]]:
        """All that a search can learn by expanding the state of this name."""
        try:
            steps = self.steps(state)
        except (AttributeError, ValueError):
            raise LookupError(state) from None
        met = {self.value(to): self.facts(to) for _, to, _ in steps}
        return [(action, self.value(to), cost) for action, to, cost in steps], met

    def follow(self, actions: Sequence[Any]) -> list[Step]:
        """The steps that these actions take from the start, as far as they are possible."""
        taken: list[Step] = []
        state = self.start
        for action in actions:
            step = next((step for step in self.steps(state) if step[0] == action), None)
            if step is None:
                break
            taken.append(step)
            state = step[1]
        return taken


class Explorer:
    """`expanded` names the states whose successors were asked for, in order."""

    def __init__(self, edges: Mapping[str, Mapping[str, Any]], **details: Any) -> None:
        graph = self._graph = Graph(edges, **details)
        self._begin(*graph.beginning(), graph.answer)

    def _begin(self, start: Any, facts: Facts, limit: int, ask: Callable[[str], Any]) -> None:
        self._start, self._met, self._limit, self._ask = start, {start: facts}, limit, ask
        self._served: dict[Any, list[Step]] = {}
        self._repeats, self._stopped = 0, False
        self.expanded: list[str] = []

    def __deepcopy__(self, memo: Any) -> Explorer:
        return self

    def _facts(self, state: Any) -> Facts:
        try:
            return self._met[state]
        except (KeyError, TypeError):
            raise ValueError(f"{state!r:.80} is not a state that this search has met") from None

    def _expand(self, state: Any) -> list[Step]:
        name, expanded = self._facts(state)[2], self.expanded
        # Asking again at once is no new expansion, but must not go on for ever either.
        self._repeats = self._repeats + 1 if expanded and expanded[-1] == name else 0
        self._stopped |= len(expanded) + self._repeats >= self._limit
        assert not self._stopped, f"the search was stopped after {self._limit} expansions"
        if not self._repeats:
            expanded.append(name)
            self._served[state], met = self._ask(name)
            self._met.update(met)
        return self._served[state]

    def _step(self, state: Any, action: Any) -> Step | None:
        self._facts(state)
        steps = self._served[state] if state in self._served else self._expand(state)
        return next((step for step in steps if step[0] == action), None)

    def _taking(self, state: Any, action: str) -> Step:
        if (step := self._step(state, action)) is None:
            raise ValueError(f"{action!r:.80} is not an action in the state {state!r}")
        return step

    def walk(self, actions: Sequence[str] | None) -> list[float] | None:
        """Each action's cost, if they lead from the start to a goal. For your own tests only."""
        if not isinstance(actions, Sequence):
            return None
        steps = self._graph.follow(actions)
        arrives = (steps[-1][1] if steps else self._graph.start) in self._graph.goals
        return [cost for _, _, cost in steps] if arrives and len(steps) == len(actions) else None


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
