"""What every interface to a graph shares: it tells only of states that have been met."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from grader.domains.graphs.worlds.graph import Facts, Graph, Step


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
