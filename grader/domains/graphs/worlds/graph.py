"""A whole graph. While a search is graded, this stays in the grader."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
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
