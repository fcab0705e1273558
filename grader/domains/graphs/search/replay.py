"""Following a search's expansions, to see what was waiting at each and whether it was due.

A state is *waiting* once it has been met and until it is expanded. Every algorithm is one rule,
"expand a waiting state of least key", with a key of its own.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from math import inf
from typing import NamedTuple

from grader.domains.graphs.settings import SearchSettings
from grader.domains.graphs.worlds.graph import Graph

# Sums of fractions differ in their last digits with the order of adding.
TOLERANCE = 1e-9


class Expected(NamedTuple):
    """
    best      the least cost of a path, in steps where the search counts those; inf if there is none
    needed    the states that must be expanded to prove that, nearest first
    searches  some right searches, each as its expansions and its answer
    """

    graph: Graph
    best: float
    needed: Sequence[str]
    searches: Sequence[tuple[Sequence[str], list[str] | None]]


class Expansion(NamedTuple):
    """
    rival  a state that should have come first, if there was one
    waste  "repeat", "beyond" if its key exceeds the best cost, or ""
    """

    state: str
    key: float
    again: bool
    rival: str = ""
    rival_key: float = 0
    waste: str = ""


class Replay:
    """`form` says whether a state that depth first meets again "moves" to the newest batch or
    "stays" in its own."""

    def __init__(self, expected: Expected, settings: SearchSettings, form: str) -> None:
        self._graph, self._best, self._settings = expected.graph, expected.best, settings
        self._moves = form == "moves"
        start = expected.graph.start
        # Each waiting state's batch: the number of the expansion that put it there.
        self.waiting = {start: 0}
        self.g: dict[str, float] = {start: 0}
        # The costs of ever cheaper paths to each state. Each is a reason to expand it once.
        self._arrivals: dict[str, list[float]] = {start: [0]}
        self._times: Counter[str] = Counter()
        self._branches: dict[str, tuple[str, ...]] = {start: (start,)}
        self._branch: tuple[str, ...] = ()
        self._expanded_with: dict[str, float] = {}

    def key(self, state: str) -> float:
        match self._settings.algorithm:
            case "depth_first":
                return -self.waiting.get(state, 0)
            case "greedy":
                return self._graph.estimate(state)
            case "a_star":
                return self.g[state] + self._graph.estimate(state)
        return self.g[state]

    def frontier(self) -> list[str]:
        """The waiting states by key, and any that an inconsistent heuristic has reopened."""
        cheaper = [state for state, g in self._expanded_with.items() if self.g[state] < g]
        return sorted(
            [*self.waiting, *([] if self._settings.consistent else cheaper)], key=self.key
        )

    def follow(self, trace: Sequence[str], route: Collection[str]) -> Iterator[Expansion]:
        """Yields once each expansion is made, and ends early at a state that was never met.
        `route` has the states on the path that was returned."""
        all_met_by = trace.index(list(dict.fromkeys(trace))[-1]) if trace else 0
        for number, state in enumerate(trace):
            if state not in self.g:
                return
            if state in self.waiting:
                expansion = self._first(state)
            else:
                expansion = self._again(state, number > all_met_by and state in route)
            self._serve(state, number + 1)
            yield expansion

    def _first(self, state: str) -> Expansion:
        key, rival = self.key(state), min(self.waiting, key=self.key)
        expansion = Expansion(state, key, again=False)
        if state not in self._graph.goals:
            if self.key(rival) < key - TOLERANCE:
                expansion = expansion._replace(rival=rival, rival_key=self.key(rival))
            if self._settings.is_optimal and key > self._best + TOLERANCE:
                expansion = expansion._replace(waste="beyond")
        del self.waiting[state]
        self._branch = self._branches[state]
        self._times[state] = 1
        return expansion

    def _again(self, state: str, reading_the_path: bool) -> Expansion:
        if self._settings.algorithm == "depth_first" and self._may_back_up_to(state):
            self._branch = self._branches[state]
            return Expansion(state, 0, again=True)
        self._times[state] += 1
        owed = self._times[state] <= len(self._arrivals[state])
        free = owed or reading_the_path or state in self._graph.goals
        return Expansion(state, self.key(state), again=True, waste="" if free else "repeat")

    def _may_back_up_to(self, state: str) -> bool:
        """It must lie on the branch being searched, with nothing left waiting further down."""
        is_above_a_parent = (state in self._branches[other][:-2] for other in self.waiting)
        return state in self._branch and not any(is_above_a_parent)

    def _serve(self, state: str, number: int) -> None:
        settings, is_first = self._settings, self._times[state] == 1 and state == self._branch[-1]
        self._expanded_with[state] = self.g[state]
        # A search that is not ordered by cost may take a state's paths in any order.
        by_cost = settings.algorithm in ("uniform_cost", "a_star")
        arrivals = self._arrivals[state][-1:] if by_cost else list(self._arrivals[state])
        for _, child, cost in self._graph.steps(state):
            if child not in self.g or (self._moves and is_first and child in self.waiting):
                self.waiting[child] = number
                self._branches[child] = (*self._branch, child)
            g = self.g[state] + (1 if settings.counts_steps else cost)
            self.g[child] = min(g, self.g.get(child, inf))
            known = self._arrivals.setdefault(child, [])
            for arrival in arrivals:
                if not known or arrival + cost < known[-1]:
                    known.append(arrival + cost)
