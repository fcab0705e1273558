"""Analysing one search: its path, and whether each expansion was in turn and needed.

A state is *waiting* once it has been met and until it is expanded. Every algorithm is one rule,
"expand a waiting state of least key", with a key of its own. The states that one expansion meets
are a *batch*, and depth first takes the newest batch first. It has two *forms*: a waiting state
that is met again either "moves" to the newest batch or "stays" in its own.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from itertools import groupby, takewhile
from math import inf
from operator import eq
from typing import Any, NamedTuple

from grader.domains.graphs.conventions.search import STOPPED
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
    is_excused  it repeats with no cheaper path, but may be backing up or rebuilding the path
    """

    state: str
    key: float
    again: bool
    rival: str = ""
    rival_key: float = 0
    waste: str = ""
    is_excused: bool = False


class Replay:
    """Follows a search's expansions, keeping the frontier that the search must have had."""

    def __init__(self, expected: Expected, settings: SearchSettings, form: str) -> None:
        self._graph, self._best, self._settings = expected.graph, expected.best, settings
        self._moves = form == "moves"
        start = expected.graph.start
        # Each waiting state's batch: the number of the expansion that put it there.
        self.waiting = {start: 0}
        self.g: dict[str, float] = {start: 0}
        # The costs of ever cheaper paths to each state. Each is a reason to expand it once.
        self._arrivals: dict[str, list[float]] = {start: [0]}
        self._times_expanded: dict[str, int] = {}
        self._g_when_expanded: dict[str, float] = {}
        # The route by which each state joined its batch, and the route that is being searched.
        self._branches: dict[str, tuple[str, ...]] = {start: (start,)}
        self._branch: tuple[str, ...] = ()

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
        states = list(self.waiting)
        if not self._settings.consistent:
            states += [state for state, g in self._g_when_expanded.items() if self.g[state] < g]
        return sorted(states, key=self.key)

    def follow(self, trace: Sequence[str], route: Collection[str]) -> Iterator[Expansion]:
        """Yields once each expansion is made, and ends early at a state that was never met.
        `route` has the states on the path that was returned."""
        last_new_step = trace.index(list(dict.fromkeys(trace))[-1]) if trace else 0
        for step, state in enumerate(trace):
            if state not in self.g:
                return
            if state in self.waiting:
                expansion = self._take(state)
            else:
                expansion = self._take_again(state, step > last_new_step and state in route)
            self._meet_successors(state, batch=step + 1)
            yield expansion

    def _take(self, state: str) -> Expansion:
        key, rival = self.key(state), min(self.waiting, key=self.key)
        expansion = Expansion(state, key, again=False)
        if state not in self._graph.goals:
            if self.key(rival) < key - TOLERANCE:
                expansion = expansion._replace(rival=rival, rival_key=self.key(rival))
            if self._settings.is_optimal and key > self._best + TOLERANCE:
                expansion = expansion._replace(waste="beyond")
        del self.waiting[state]
        self._branch = self._branches[state]
        self._times_expanded[state] = 1
        return expansion

    def _take_again(self, state: str, is_rebuilding_the_path: bool) -> Expansion:
        if self._settings.algorithm == "depth_first" and self._may_back_up_to(state):
            self._branch = self._branches[state]
            return Expansion(state, 0, again=True, is_excused=True)
        self._times_expanded[state] += 1
        has_a_new_path = self._times_expanded[state] <= len(self._arrivals[state])
        expansion = Expansion(state, self.key(state), again=True)
        if has_a_new_path or state in self._graph.goals:
            return expansion
        if is_rebuilding_the_path:
            return expansion._replace(is_excused=True)
        return expansion._replace(waste="repeat")

    def _may_back_up_to(self, state: str) -> bool:
        """The state must lie on the branch being searched, with nothing waiting further down."""
        is_above_a_parent = (state in self._branches[other][:-2] for other in self.waiting)
        return state in self._branch and not any(is_above_a_parent)

    def _meet_successors(self, state: str, batch: int) -> None:
        settings = self._settings
        is_first = self._times_expanded[state] == 1 and state == self._branch[-1]
        counts_steps = settings.counts_steps
        self._g_when_expanded[state] = self.g[state]
        # A search that is not ordered by cost may take a state's paths in any order.
        by_cost = settings.algorithm in ("uniform_cost", "a_star")
        arrivals = self._arrivals[state][-1:] if by_cost else list(self._arrivals[state])
        for _, child, cost in self._graph.steps(state):
            if child not in self.g or (self._moves and is_first and child in self.waiting):
                self.waiting[child] = batch
                self._branches[child] = (*self._branch, child)
            g = self.g[state] + (1 if counts_steps else cost)
            self.g[child] = min(g, self.g.get(child, inf))
            known = self._arrivals.setdefault(child, [])
            for arrival in arrivals:
                if not known or arrival + cost < known[-1]:
                    known.append(arrival + cost)


class Review:
    """The analysis of one search: a student's, a right one that is shown beside it, or a lecture's.

    steps       the answer's steps, as far as they are possible
    route       the states that they pass through, from the start
    unexpanded  the states that a proof needs and the search left out
    in_order    the forms in which no expansion is out of turn
    form        the form that fits best, by which `expansions` are judged
    """

    def __init__(
        self, expected: Expected, settings: SearchSettings, answer: Any, trace: Sequence[str]
    ) -> None:
        self.expected, self.settings, self.answer = expected, settings, answer
        graph = self.graph = expected.graph
        self.trace = [state for state, _ in groupby(trace)]
        self.steps = graph.follow(answer) if isinstance(answer, list) else []
        self.route = [graph.start, *(state for _, state, _ in self.steps)]
        self.cost = len(self.steps) if settings.counts_steps else sum(s[2] for s in self.steps)
        self.unexpanded = [state for state in expected.needed if state not in self.trace]
        forms = settings.permitted_forms
        replays = {
            form: list(Replay(expected, settings, form).follow(self.trace, self.route))
            for form in forms
        }
        self.in_order = {form for form, each in replays.items() if not any(e.rival for e in each)}
        self.form = forms[0] if len(forms) == 1 else max(forms, key=lambda f: _fit(replays[f]))
        self.expansions = replays[self.form]
        self.path_fault = self._path_fault()

    @property
    def shown_answer(self) -> Any:
        """In the form that the task asks for."""
        if "order" in self.settings.returns:
            return [*self.trace, *(self.route[-1:] if self.answer is not None else ())]
        return self.answer if self.answer is None or self.settings.lists_actions else self.route

    def fault(self, criterion: str) -> str:
        """The reason for which it fails, or "". Nothing is earned without a right path."""
        if self.path_fault or criterion == "path":
            return self.path_fault
        if criterion == "order":
            return "" if self.in_order else "out of turn"
        if criterion == "expansions":
            return next((each.waste for each in self.expansions if each.waste), "")
        if self.cost > self.expected.best + TOLERANCE:
            return "costlier"
        return "unproven" if self.unexpanded else ""

    @cached_property
    def first_wrong_steps(self) -> dict[str, int]:
        """For "order" and "expansions", the position of the first expansion that fails, if any."""
        first: dict[str, int] = {}
        for step, expansion in enumerate(self.expansions):
            if expansion.rival:
                first.setdefault("order", step)
            if expansion.waste:
                first.setdefault("expansions", step)
        return first

    @cached_property
    def expansions_as_told(self) -> list[Expansion]:
        """An excused repeat that leads straight on to a wasted one had no such excuse after all.
        This is for feedback alone, as the later one fails the same criterion."""
        told = list(self.expansions)
        for at in reversed(range(len(told) - 1)):
            if told[at].is_excused and told[at + 1].waste == "repeat":
                told[at] = told[at]._replace(waste="repeat")
        return told

    @cached_property
    def nearest_right_search(self) -> Review:
        """The right search that agrees with this one for longest."""
        trace, answer = max(
            self.expected.searches,
            key=lambda right: sum(takewhile(bool, map(eq, right[0], self.trace))),
        )
        return Review(self.expected, self.settings, answer, trace)

    def _path_fault(self) -> str:
        answer, graph = self.answer, self.graph
        if answer == STOPPED:
            return "stopped"
        if len(self.expansions) < len(self.trace):
            return "guessed"
        if answer is None or answer is False:
            if self.expected.best < inf:
                return "missed"
            return "gave up" if self.unexpanded else ""
        if not isinstance(answer, list):
            return "form"
        if self.expected.best == inf:
            return "no path"
        if graph.start in graph.goals and answer:
            return "start"
        if len(self.steps) < len(answer):
            return "illegal"
        if self.route[-1] not in graph.goals:
            return "short"
        return "" if set(self.route[:-1]) <= set(self.trace) else "guessed"


def _fit(expansions: Sequence[Expansion]) -> tuple[int, int]:
    """How long a replay stays in order, and then how little it wastes."""
    in_order = next((n for n, each in enumerate(expansions) if each.rival), len(expansions))
    return in_order, -sum(bool(each.waste) for each in expansions)
