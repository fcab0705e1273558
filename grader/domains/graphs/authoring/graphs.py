"""Solving a graph, and shrinking it without breaking the rules that the handout promises."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import count
from math import inf
from string import ascii_uppercase
from typing import Any

from grader.contract.diagnostics import Shrinker
from grader.core.case import Case
from grader.domains.graphs.notation import states_of
from grader.domains.graphs.search.review import TOLERANCE, Expected
from grader.domains.graphs.settings import SearchSettings
from grader.domains.graphs.worlds.graph import Graph
from grader.domains.graphs.worlds.problem import Problem
from reference import graph_search
from reference.mistakes.graph_search import Search

# The way of keeping a closed set that gives each form of depth first.
CLOSINGS = {"moves": "taken", "stays": "met"}


def problem_of(graph: Graph) -> Problem:
    return Problem(**graph._asdict())


def edges_of(graph: Graph) -> Iterator[tuple[str, str, float]]:
    for state, edges in graph.edges.items():
        yield from ((state, to, cost) for _, to, cost in graph.steps(state) if to in edges)


def costs_to_a_goal(graph: Graph, *, in_steps: bool = False) -> dict[str, float]:
    return _relaxed(graph, {s: 0 if s in graph.goals else inf for s in states_of(graph)}, in_steps)


def _relaxed(graph: Graph, values: Mapping[str, float], in_steps: bool) -> dict[str, float]:
    """Each value is lowered until none exceeds an edge's cost plus the value at its end."""
    values, edges, changed = dict(values), list(edges_of(graph))[::-1], True
    while changed:
        changed = False
        for state, to, cost in edges:
            if (through := values[to] + (1 if in_steps else cost)) < values[state] - TOLERANCE:
                values[state], changed = through, True
    return values


def with_valid_estimates(graph: Graph, settings: SearchSettings) -> Graph:
    """Lowers the estimates until they are admissible, and consistent if the task says so."""
    if not settings.is_informed:
        return graph._replace(estimates={})
    estimates = {s: min(graph.estimate(s), cost) for s, cost in costs_to_a_goal(graph).items()}
    if settings.consistent:
        estimates = _relaxed(graph, estimates, in_steps=False)
    return graph._replace(estimates={state: h for state, h in estimates.items() if h})


def why_not_allowed(graph: Graph, settings: SearchSettings) -> str:
    """Why the task's rules do not allow this graph, or ""."""
    solvable = costs_to_a_goal(graph)[graph.start] < inf
    if graph.endless and not (solvable and settings.is_optimal):
        return "this search might never end on an `endless` graph; remove that key"
    if not solvable and not settings.no_path:
        return "no goal can be reached; add a path, or set `no_path = true`"
    return ""


def make_case(family: str, graph: Graph, settings: SearchSettings) -> Case:
    """Raises `AssertionError` if a right search is stopped. That comes before `_needed`, which
    would follow an endless branch as far as the best cost."""
    best = costs_to_a_goal(graph, in_steps=settings.counts_steps)[graph.start]
    if settings.algorithm == "depth_first":
        styles = [
            Search("depth_first", backwards=backwards, closing=CLOSINGS[form])
            for form in settings.permitted_forms
            for backwards in (True, False)
        ]
        searches = [searched(graph, settings, style) for style in styles]
    else:
        searches = [searched(graph, settings)]
    if settings.algorithm == "breadth_first":
        searches.append(searched(graph, settings, Search("breadth_first", backwards=True)))
    expected = Expected(graph, best, _needed(graph, settings, best), searches)
    return Case(family, graph.beginning(), graph, expected)


def searched(graph: Graph, settings: SearchSettings, style: Search | None = None) -> Any:
    """The expansions and the answer of that style, or else of the reference's search."""
    problem = problem_of(graph)
    search: Any = style or getattr(graph_search, settings.algorithm)
    takes_a_heuristic = style or settings.is_informed
    answer = search(problem, problem.heuristic) if takes_a_heuristic else search(problem)
    return problem.expanded, answer


def _needed(graph: Graph, settings: SearchSettings, best: float) -> list[str]:
    """The states on some path along which every key is below the best cost. Until they are all
    expanded, one of them is waiting and might lead to something better."""
    if best < inf and not settings.is_optimal:
        return []
    # A search that tests for a goal on meeting a state may stop a level sooner.
    may_stop_early = settings.counts_steps and settings.early_goal_test
    bound = (best - 1 if may_stop_early else best) - TOLERANCE
    cheapest: dict[str, float] = {}
    pending: list[tuple[str, float]] = [(graph.start, 0)]
    for state, g in pending:
        if g + graph.estimate(state) < bound and g < cheapest.get(state, inf):
            cheapest[state] = g
            steps = graph.steps(state)
            pending += [(to, g + (1 if settings.counts_steps else cost)) for _, to, cost in steps]
    return list(cheapest)


def renamed(graph: Graph, names: Mapping[str, str]) -> Graph:
    """States that get no name are dropped."""
    edges = {
        name: {names[to]: edge for to, edge in graph.edges.get(state, {}).items() if to in names}
        for state, name in names.items()
    }
    ends = {to for each in edges.values() for to in each}
    return Graph(
        {state: each for state, each in edges.items() if each or state not in ends},
        names[graph.start],
        tuple(names[goal] for goal in graph.goals if goal in names),
        {name: graph.estimates[state] for state, name in names.items() if graph.estimate(state)},
        names.get(graph.endless, ""),
        {name: graph.values[state] for state, name in names.items() if graph.values},
    )


def tidied(graph: Graph) -> Graph:
    """With only the states that can be reached, named S, A, B, ... and G, H, ... for goals."""
    start, *others = graph_search.distances([graph.start], lambda s: graph.edges.get(s, ()))
    goals = [state for state in others if state in graph.goals]
    letters = [letter for letter in ascii_uppercase if letter not in "SGHIO"]
    names = {start: "S"} | _named([s for s in others if s not in goals], letters)
    return renamed(graph, names | _named(goals, "GHI"))


def _named(states: Sequence[str], letters: Sequence[str]) -> dict[str, str]:
    """A, B, ... and once the letters run out A1, B1, ..."""
    names = (f"{letter}{turn or ''}" for turn in count() for letter in letters)
    return dict(zip(states, names, strict=False))


class GraphShrinker(Shrinker[Case]):
    def __init__(self, settings: SearchSettings) -> None:
        self._settings = settings

    def size(self, case: Case) -> Any:
        return _size(case.expected.graph)

    def simpler(self, case: Case) -> Iterator[Case]:
        size = self.size(case)
        seen: list[Graph] = []
        for graph in map(self._tidied, _reductions(case.expected.graph)):
            if _size(graph) < size and graph not in seen:
                seen.append(graph)
                if smaller := self._case_if_allowed(graph):
                    yield smaller

    def _tidied(self, graph: Graph) -> Graph:
        return with_valid_estimates(tidied(graph), self._settings)

    def _case_if_allowed(self, graph: Graph) -> Case | None:
        is_allowed = not why_not_allowed(graph, self._settings)
        return make_case("example", graph, self._settings) if is_allowed else None


def _size(graph: Graph) -> tuple[Any, ...]:
    numbers = [*(cost for _, _, cost in edges_of(graph)), *graph.estimates.values()]
    edges = [edge for each in graph.edges.values() for edge in each.values()]
    named_actions = sum(isinstance(edge, list) for edge in edges)
    return (
        len(states_of(graph)) + bool(graph.endless),
        len(edges),
        len(graph.goals) + named_actions + bool(graph.values),
        sum(number % 1 != 0 for number in numbers),
        sum(numbers),
    )


def _reductions(graph: Graph) -> Iterator[Graph]:
    """Graphs with something taken away or lowered, the biggest step first. Not all are allowed."""
    states, edges = states_of(graph), list(edges_of(graph))

    def rebuilt(edges: Sequence[tuple[str, str, float]]) -> Graph:
        table: dict[str, dict[str, float]] = {state: {} for state in states}
        for at, to, cost in edges:
            table[at][to] = cost
        return graph._replace(edges=table)

    yield graph._replace(values={})
    yield rebuilt([edge for edge in edges if edge[0] != edge[1]])._replace(endless="")
    yield from (graph._replace(start=state) for state in graph.edges.get(graph.start, ()))
    if len(states) > 5:
        yield from (graph._replace(goals=(state,)) for state in states[1:])
    for gone in states[1:]:
        yield renamed(graph, {state: state for state in states if state != gone})
    for gone in states[1:]:
        into = [(at, cost) for at, to, cost in edges if to == gone != at]
        onward = [(to, cost) for at, to, cost in edges if at == gone != to]
        bypasses = [
            (at, to, first + second) for at, first in into for to, second in onward if at != to
        ]
        yield rebuilt([*bypasses, *(edge for edge in edges if gone not in edge[:2])])
    for at, to, _ in edges:
        rest = {end: edge for end, edge in graph.edges[at].items() if end != to}
        yield graph._replace(edges={**graph.edges, at: rest})
    yield rebuilt([(at, to, 1) for at, to, _ in edges])
    for factor in (1000, 2, 3, 0.5):
        scaled = rebuilt([(at, to, max(1, int(cost / factor))) for at, to, cost in edges])
        yield scaled._replace(estimates={s: int(h / factor) for s, h in graph.estimates.items()})
    for state, h in graph.estimates.items():
        for lower in _below(h, 0):
            yield graph._replace(estimates={**graph.estimates, state: lower})
    for position, (at, to, cost) in enumerate(edges):
        for lower in _below(cost, 1):
            yield rebuilt([*edges[:position], (at, to, lower), *edges[position + 1 :]])


def _below(number: float, least: int) -> list[int]:
    return sorted({each for each in (least, int(number / 2), int(number - 0.5)) if each >= least})
