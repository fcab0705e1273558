"""All that the judge reads from one run of a search."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby
from math import inf
from typing import Any

from grader.core.case import Trace
from grader.domains.graphs.conventions.search import STOPPED
from grader.domains.graphs.search.replay import TOLERANCE, Expansion, Expected, Replay
from grader.domains.graphs.settings import SearchSettings


class Review:
    """
    steps       those of the answer that are possible
    route       the states that they pass through, from the start
    in_order    the forms of depth-first search in which no expansion is out of turn
    form        the one that fits best, by which `expansions` are judged
    unexpanded  the states that a proof needs and the search left out
    """

    def __init__(
        self, expected: Expected, settings: SearchSettings, answer: Any, trace: Trace
    ) -> None:
        self.expected, self.settings, self.answer = expected, settings, answer
        graph = self.graph = expected.graph
        self.trace = [state for state, _ in groupby(trace)]
        self.steps = graph.follow(answer) if isinstance(answer, list) else []
        self.route = [graph.start, *(state for _, state, _ in self.steps)]
        self.cost = len(self.steps) if settings.counts_steps else sum(s[2] for s in self.steps)
        self.unexpanded = [state for state in expected.needed if state not in self.trace]
        replays = {
            form: list(Replay(expected, settings, form).follow(self.trace, self.route))
            for form in _forms(settings)
        }
        self.in_order = {form for form, each in replays.items() if not any(e.rival for e in each)}
        self.form = max(replays, key=lambda form: _fit(replays[form]))
        self.expansions = replays[self.form]
        self.path_fault = self._path_fault()

    def fault(self, criterion: str) -> str:
        """A short key, or "". Nothing is earned without a right path."""
        if self.path_fault or criterion == "path":
            return self.path_fault
        if criterion == "order":
            return "" if self.in_order else "out of turn"
        if criterion == "expansions":
            return next((each.waste for each in self.expansions if each.waste), "")
        if self.cost > self.expected.best + TOLERANCE:
            return "dearer"
        return "unproven" if self.unexpanded else ""

    def first_wrong(self, criterion: str) -> int | None:
        """The position of the first expansion that fails the criterion, or else that fails any."""
        out_of_turn = [n for n, each in enumerate(self.expansions) if each.rival]
        wasted = [n for n, each in enumerate(self.expansions) if each.waste]
        own = {"order": out_of_turn, "expansions": wasted}.get(criterion)
        return min(own or out_of_turn + wasted, default=None)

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


def _forms(settings: SearchSettings) -> Sequence[str]:
    if settings.algorithm != "depth_first":
        return ["stays"]
    return ["moves", "stays"] if settings.met_again == "either" else [settings.met_again]


def _fit(expansions: Sequence[Expansion]) -> tuple[int, int]:
    """How long it stays in order, and then how little it wastes."""
    in_order = next((n for n, each in enumerate(expansions) if each.rival), len(expansions))
    return in_order, -sum(bool(each.waste) for each in expansions)
