"""One graph search with a switch for each choice that a student makes, right or wrong."""

import heapq
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import count, product
from typing import Any, NamedTuple

from reference.graph_search import Heuristic, Path, Problem, State


class _Node(NamedTuple):
    state: State
    path: Path
    g: float
    priority: float
    ancestors: tuple[State, ...] = ()


@dataclass(frozen=True)
class Search:
    """
    order      the algorithm whose priority is used
    ties       which of equals is taken: one of `_TIES`
    backwards  successors are tried from last to first
    closing    how states are kept from coming round again:
               "taken"    one that is closed is skipped when it is taken
               "met"      only the first path to a state joins the frontier
               "cheaper"  any cheaper path joins it, and a stale one is skipped when it is taken
               "stale"    the same, but a stale one is expanded, as in AIMA's fourth edition
               or one of the wrong ways in `_Run.admits`
    early      goals are tested on meeting them
    mistakes   any other mistakes, by name
    weight     the factor on the heuristic
    """

    order: str
    ties: str = "oldest"
    backwards: bool = False
    closing: str = "taken"
    early: bool = False
    mistakes: frozenset[str] = frozenset()
    weight: float = 1

    def __call__(self, problem: Problem, heuristic: Heuristic) -> Path | None:
        path = _Run(self, problem, heuristic).path()
        if path is None:
            return [] if "empty-for-no-path" in self.mistakes else None
        if "start-in-the-path" in self.mistakes:
            path = [problem.start, *path]
        return path[::-1] if "path-reversed" in self.mistakes else path


class _Run:
    def __init__(self, search: Search, problem: Problem, heuristic: Heuristic) -> None:
        self.search, self.problem, self.h = search, problem, heuristic
        self.frontier: list[tuple[float, Any, int, _Node]] = []
        self.arrivals = count()
        self.kept: dict[State, _Node] = {}
        self.closed: set[State] = set()

    def path(self) -> Path | None:
        search, problem, mistakes = self.search, self.problem, self.search.mistakes
        if search.early and "start-never-tested" not in mistakes and problem.is_goal(problem.start):
            return []
        self.push(_Node(problem.start, [], 0, self.priority(0, problem.start, problem.start)))
        if "start-not-marked" in mistakes:
            self.kept.clear()
        visits: Path = []
        found = None
        for node in self.taken():
            visits += node.path[-1:]
            if not search.early and found is None and problem.is_goal(node.state):
                found = visits if "path-keeps-dead-ends" in mistakes else node.path
                if "does-not-stop-at-goal" not in mistakes:
                    break
            for child in self.children(node):
                if search.early and problem.is_goal(child.state):
                    return child.path
                self.push(child)
        return found

    def taken(self) -> Iterator[_Node]:
        closing = self.search.closing
        while self.frontier:
            node = heapq.heappop(self.frontier)[-1]
            if closing in ("taken", "overwritten") and node.state in self.closed:
                continue
            if closing == "overwritten":
                node = self.kept[node.state]
            if closing in _REPLACING and node is not self.kept[node.state]:
                continue
            self.closed.add(node.state)
            yield node

    def children(self, node: _Node) -> Iterator[_Node]:
        search, mistakes = self.search, self.search.mistakes
        successors = self.problem.successors(node.state)
        for action, state, cost in reversed(successors) if search.backwards else successors:
            base = node.priority if "h-added-into-g" in mistakes else node.g
            if "last-edge-only" in mistakes:
                base = 0
            g = base + (1 if "steps-for-cost" in mistakes else cost)
            priority = self.priority(g, state, node.state)
            path = [*node.path, state if "states-for-actions" in mistakes else action]
            if "one-path-for-all" in mistakes:
                path = node.path
            child = _Node(state, path, g, priority, (*node.ancestors, node.state))
            if self.admits(child):
                if "one-path-for-all" in mistakes:
                    node.path.append(action)
                yield child

    def priority(self, g: float, state: State, parent: State) -> float:
        search = self.search
        if search.order in ("a_star", "greedy"):
            h = search.weight * self.h(parent if "parents-h" in search.mistakes else state)
            if search.order == "greedy":
                g = 0
            if "h-subtracted" in search.mistakes:
                h = -h
            return max(g, h) if "max-of-g-and-h" in search.mistakes else g + h
        return g if search.order == "uniform_cost" else 0

    def admits(self, child: _Node) -> bool:
        kept, is_open = self.kept.get(child.state), child.state not in self.closed
        if kept is None or self.search.closing == "none":
            return True
        return {
            "met": False,
            "own path": child.state not in child.ancestors,
            "own path after the start": child.state not in child.ancestors[1:],
            "cheaper": child.g < kept.g,
            "stale": child.g < kept.g,
            "dearer": is_open and child.g > kept.g,
            "g below f": is_open and child.g < kept.priority,
            "f below g": is_open and child.priority < kept.g,
        }.get(self.search.closing, is_open)

    def push(self, node: _Node) -> None:
        search, arrival = self.search, next(self.arrivals)
        ties = "newest" if search.order == "depth_first" else search.ties
        tie = _TIES[ties](node, arrival, self.h)
        self.kept[node.state] = node
        heapq.heappush(self.frontier, (node.priority, tie, arrival, node))


_TIES: dict[str, Callable[[_Node, int, Heuristic], Any]] = {
    "oldest": lambda node, arrival, h: arrival,
    "newest": lambda node, arrival, h: -arrival,
    "least state": lambda node, arrival, h: node.state,
    "least path": lambda node, arrival, h: list(node.path),
    "least g": lambda node, arrival, h: (node.g, node.state),
    "least h": lambda node, arrival, h: (h(node.state), node.state),
}
# The ways of closing in which a state's new entry takes the place of its old one.
_REPLACING = ("cheaper", "latest", "dearer", "g below f", "f below g")
_BLIND = ("depth_first", "breadth_first")


def _tie_breaks(search: Search) -> list[Search]:
    """The same search with each way of breaking ties."""
    if search.order in _BLIND:
        return [replace(search, ties="oldest", backwards=each) for each in (False, True)]
    return [replace(search, ties=ties) for ties in _TIES]


def right_styles(algorithm: str) -> Iterator[Search]:
    closings = ["taken", "met"] if algorithm in _BLIND else ["taken", "cheaper", "stale"]
    if algorithm == "greedy":
        closings.append("met")
    early_goal_tests = (False, True) if algorithm in (*_BLIND, "greedy") else (False,)
    for closing, early in product(closings, early_goal_tests):
        yield from _tie_breaks(Search(algorithm, closing=closing, early=early))


Change = Callable[[Search], Search]


def mistakes(algorithm: str) -> Iterator[tuple[str, Search, Change, Search]]:
    """(name, search, change, the right style that was changed), each usual form first."""
    for name, forms in _forms(algorithm).items():
        distinct: dict[Search, tuple[Change, Search]] = {}
        for change in (partial(_changed, form) for form in forms):
            for style in right_styles(algorithm):
                distinct.setdefault(change(style), (change, style))
        yield from ((name, search, *origin) for search, origin in distinct.items())


def _changed(changes: dict[str, Any], search: Search) -> Search:
    changes = changes | {"mistakes": search.mistakes.union(changes.get("mistakes", ()))}
    return replace(search, **changes)


def _forms(algorithm: str) -> dict[str, list[dict[str, Any]]]:
    """Each mistake's forms, as the fields of `Search` that they change."""

    def switches(*names: str) -> dict[str, list[dict[str, Any]]]:
        return {name: [{"mistakes": [name]}] for name in names}

    forms = switches("path-reversed", "states-for-actions", "one-path-for-all", "empty-for-no-path")
    forms["states-for-actions"] += [{"mistakes": ["states-for-actions", "start-in-the-path"]}]
    forms["no-closed-set"] = [{"closing": "none"}]
    forms["only-own-path-remembered"] = [
        {"closing": way} for way in ("own path", "own path after the start")
    ]
    forms["not-checked-when-taken"] = [{"closing": "unchecked"}]
    if algorithm in _BLIND:
        forms["path-keeps-dead-ends"] = [{"mistakes": ["path-keeps-dead-ends"], "early": False}]
        forms["start-never-tested"] = [{"mistakes": ["start-never-tested"], "early": True}]
    if algorithm == "depth_first":
        return forms | {"queue-for-stack": [{"order": "breadth_first"}]}
    if algorithm == "greedy":
        return forms | {
            "g-included": [{"order": "a_star"}],
            "h-ignored": [{"order": "uniform_cost"}],
        }
    forms["goal-test-on-meeting"] = [{"early": True}]
    forms["does-not-stop-at-goal"] = [{"mistakes": ["does-not-stop-at-goal"], "early": False}]
    if algorithm == "breadth_first":
        return forms | {
            "start-not-marked": [{"mistakes": ["start-not-marked"], "closing": "met"}],
            "stack-for-queue": [{"order": "depth_first"}],
            "cost-for-steps": [{"order": "uniform_cost", "ties": ties} for ties in _TIES],
        }
    forms |= switches("last-edge-only", "steps-for-cost")
    forms["cheaper-path-ignored"] = [{"closing": "met"}]
    forms["dearer-path-replaces"] = [
        {"closing": way} for way in ("overwritten", "latest", "dearer")
    ]
    if algorithm == "uniform_cost":
        return forms
    return (
        forms
        | switches("h-added-into-g", "parents-h", "max-of-g-and-h", "h-subtracted")
        | {
            "h-ignored": [{"order": "uniform_cost"}],
            "g-ignored": [{"order": "greedy"}, {"order": "greedy", "closing": "met"}],
            "h-weighted": [{"weight": weight} for weight in (2, 1.5, 3)],
            "g-compared-with-f": [{"closing": "g below f"}, {"closing": "f below g"}],
            "never-reopens": [{"closing": "taken"}],
        }
    )
