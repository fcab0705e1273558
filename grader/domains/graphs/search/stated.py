"""The verdict on a search whose answer lists states or gives a cost, and not a list of actions.

Its answer is (states, numbers, looked up). The last is the states that it looked up in a graph that
it was given. They count as its expansions, unless they cannot be those of a search.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import pairwise
from math import inf, isclose
from typing import Any, NamedTuple

from grader.contract.convention import Source
from grader.core.results import Finding, Picture
from grader.core.scoring import Verdict
from grader.core.text import listing, listing_of_first, shown
from grader.domains.graphs.conventions.search import STOPPED
from grader.domains.graphs.notation import MOST_STATES
from grader.domains.graphs.search import feedback
from grader.domains.graphs.search.judge import SearchAssessment
from grader.domains.graphs.search.review import TOLERANCE, Expected, Review
from grader.domains.graphs.settings import SearchSettings, WholeSettings

# Code stands for "no path" by -1, or by a cost of at least this.
_LEAST_INFINITY = 999
# Code may round a sum of square roots to two places, or use 1.4 for one.
_SLACK = 0.011
_MOST_LISTED = 12
PROBLEMS = {
    "missed": "gave no path, but there is one",
    "no path": "gave an answer, though there is no path",
    "reversed": "gave its path backwards",
    "no start": "gave a path that does not begin at the start",
    "illegal": "gave a path with a step that cannot be taken",
    "short": "gave a path that does not end at the goal",
    "costlier": "gave a path that is not the best",
    "misreported": "did not give the cost of its own path",
    "wrong cost": "did not give the cost of the best path",
    "unmet": "listed a state before any that leads to it",
    "incomplete": "left out a state that can be reached",
    "listed twice": "listed a state twice",
    "past the goal": "went on past the goal",
}


class Stated(NamedTuple):
    """`states` is None if no path was given."""

    states: list[Any] | None = None
    numbers: Sequence[float] = ()
    looked_up: list[Any] | None = None

    @classmethod
    def of(cls, raw: Any) -> Stated:
        match raw:
            case [list() | None as states, list(numbers), list() | None as looked_up]:
                return cls(states, [n for n in numbers if type(n) in (int, float)], looked_up)
        return cls()

    def has_number(self, *wanted: float) -> bool:
        return any(
            isclose(given, each, rel_tol=_SLACK if each % 1 else TOLERANCE)
            for given in self.numbers
            for each in wanted
        )

    def cost_fault(self, best: float) -> str:
        """For an answer that is only a cost."""
        if best < inf:
            return "" if self.has_number(best) else "wrong cost"
        is_none = not self.numbers or any(not 0 <= n < _LEAST_INFINITY for n in self.numbers)
        return "" if is_none else "no path"


def walk_fault(path: Sequence[Any] | None, start: Any, goals: Any, is_step: Any) -> str:
    """Why these states are no path from the start to a goal, or ""."""
    if not path:
        return "missed"
    if path[0] != start:
        return "reversed" if path[-1] == start and path[0] in goals else "no start"
    if not all(is_step(state, after) for state, after in pairwise(path)):
        return "illegal"
    return "" if path[-1] in goals else "short"


class StatedReview(Review):
    """`is_seen` says whether `trace` is the search's expansions. If not, it is empty."""

    def __init__(
        self, expected: Expected, settings: SearchSettings, raw: Any, asked: Sequence[str]
    ) -> None:
        self.stated, self._was_stopped = Stated.of(raw), raw == STOPPED
        self.states = [str(state)[:40] for state in self.stated.states or ()]
        self.is_order, self.is_seen = "order" in settings.returns, True
        self._is_given = isinstance(settings, WholeSettings)
        graph = expected.graph
        actions = {(s, to): action for s in self.states for action, to, _ in _steps(graph, s)}
        answer = [actions.get(step) for step in pairwise(self.states)] if self.states else None
        self._steps = actions
        if self.is_order:
            super().__init__(expected, settings, None, self.states)
        elif not self._is_given:
            super().__init__(expected, settings, answer, asked)
        else:
            looked_up = [str(state)[:40] for state in self.stated.looked_up or ()]
            super().__init__(expected, settings, answer, looked_up)
            if not self._looks_like_a_search():
                self.is_seen = False
                super().__init__(expected, settings, answer, ())

    def is_step(self, state: str, after: str) -> bool:
        return (state, after) in self._steps

    def _looks_like_a_search(self) -> bool:
        """It is none if it goes through the whole table, or finds its path by other means."""
        is_table = len(self.trace) > 2 and self.trace == list(self.graph.edges)
        were_met = len(self.expansions) == len(self.trace)
        return were_met and not is_table and set(self.route[:-1]) <= set(self.trace)

    def fault(self, criterion: str) -> str:
        fault = super().fault(criterion)
        if self.path_fault or criterion == "order":
            return fault
        if fault == "unproven" and self._is_given:
            fault = ""
        if "path" not in self.settings.returns:
            return fault if criterion == "expansions" else ""
        is_about_cost = criterion == ("cost" if self.settings.is_optimal else "path")
        if (
            is_about_cost
            and not fault
            and self.answer is not None
            and "cost" in self.settings.returns
        ):
            sums = self.cost, sum(cost for _, _, cost in self.steps)
            return "" if self.stated.has_number(*sums) else "misreported"
        return fault

    def _path_fault(self) -> str:
        graph, best = self.graph, self.expected.best
        if self._was_stopped:
            return "stopped"
        if self.is_order:
            return self._order_fault()
        if "path" not in self.settings.returns:
            return self.stated.cost_fault(best)
        if best == inf and self.states:
            return "no path"
        if best == inf:
            return "gave up" if self.unexpanded and not self._is_given else ""
        return walk_fault(self.states, graph.start, graph.goals, self.is_step)

    def _order_fault(self) -> str:
        """A search for a goal may stop on meeting it, and need not list it."""
        graph, states = self.graph, self.states
        if len(self.expansions) < len(self.trace):
            return "unmet"
        if len(set(states)) < len(states):
            return "listed twice"
        if not set(graph.goals).isdisjoint(states[:-1]):
            return "past the goal"
        met = {graph.start, *(to for state in states for _, to, _ in graph.steps(state))}
        return "" if not met.isdisjoint(graph.goals) or met <= set(states) else "incomplete"


def _steps(graph: Any, state: str) -> Any:
    return graph.steps(state) if state in graph.edges else ()


class StatedAssessment(SearchAssessment):
    @cached_property
    def review(self) -> StatedReview:
        return StatedReview(
            self.case.expected, self.convention.settings, self.run.answer, self.run.trace
        )

    @property
    def _criteria(self) -> list[str]:
        return ["order"] if self.review.is_order else super()._criteria

    def marks(self) -> Verdict:
        verdict = super().marks()
        return verdict if self.review.is_seen else verdict._replace(metrics={})

    @cached_property
    def _read(self) -> str:
        """The answer as it was read, in Python."""
        stated, returns = self.review.stated, self.convention.settings.returns
        return shown(stated.states if {"path", "order"} & set(returns) else list(stated.numbers))

    def finding(self, criterion: str) -> Finding:
        review, subject = self.review, self.task.subject
        fault = review.fault(criterion)
        if fault not in PROBLEMS:
            return feedback.finding(subject, review, criterion, self._read)
        return Finding(f"`{subject}` {PROBLEMS[fault]}.", tuple(self._why(fault)))

    def _why(self, fault: str) -> list[str]:
        review, graph = self.review, self.case.expected.graph
        right = review.nearest_right_search
        if review.is_order:
            listed = listing_of_first(review.states, _MOST_LISTED) or "nothing that can be read"
            order = f"One right order is {listing(right.shown_answer)}."
            return [f"From {graph.start}, it listed {listed}.", order]
        steps = (each for each in pairwise(review.states) if not review.is_step(*each))
        why = explanations(review.stated, review.cost, self.case.expected.best, next(steps, None))
        ends = f"The start is {graph.start}, and the goal {listing(graph.goals, 'or')}."
        example = (
            [f"A right path is {' → '.join(right.route)}."] if right.answer is not None else []
        )
        return [ends, *why.get(fault, why[""]), *example]

    def picture(self) -> Picture | None:
        review = self.review
        if len(review.graph.edges) > MOST_STATES:
            return None
        right = review.nearest_right_search
        searches = [feedback.step_by_step("A right search", right, shown(right.shown_answer))]
        if review.trace and self.run.returned:
            faults = map(review.fault, self.task.points)
            why = next((f"It {PROBLEMS[fault]}." for fault in faults if fault in PROBLEMS), "")
            searches.insert(0, feedback.students_steps(review, self._read, why))
        return feedback.picture(review, searches)

    def snippet(self, criterion: str) -> Source:
        source = self.convention.call_source(self.case)
        return source._replace(checks=[self._check(criterion)]) if self.run.returned else source

    def _check(self, criterion: str) -> str:
        review, settings = self.review, self.convention.settings
        fault, best = review.fault(criterion), self.case.expected.best
        expanded = "graph.looked_up" if isinstance(settings, WholeSettings) else "problem.expanded"
        expanded = "reader.order(answer)" if review.is_order else expanded
        if fault in ("out of turn", "repeat", "beyond"):
            wrong = review.trace[: review.first_wrong_steps[criterion] + 1]
            names = f"list(map(str, {expanded}))[:{len(wrong)}]"
            return f"{names} != {wrong!r}  # the last of these is wrong"
        if fault in ("unproven", "gave up"):
            return f"{review.unexpanded[0]!r} in {expanded}"
        if fault == "incomplete" and not review.graph.goals:
            return f"len({expanded}) == {len(self.case.expected.needed)}  # all that can be reached"
        if review.is_order:
            return f"list(map(str, {expanded})) != {review.states!r}"
        return check_of(fault, settings, best)

    def _what_goes_wrong(self, criterion: str) -> Any:
        fault = self.review.fault(criterion)
        if fault == "misreported":
            return ""  # Models give their paths' true costs, whatever their mistake.
        if fault == "wrong cost":
            return fault, tuple(self.review.stated.numbers[:1])
        return super()._what_goes_wrong(criterion)


def explanations(
    stated: Stated, cost: float, best: float, bad_step: tuple[Any, Any] | None
) -> Mapping[str, list[str]]:
    """By fault, the sentences that say what is wrong with an answer. "" has those for any other."""
    path = f"Its path was read as `{shown(stated.states)}`."
    numbers = listing([feedback.rounded(each) for each in stated.numbers], "or")
    given = f"Its cost was read as {numbers}." if numbers else "No cost could be read."
    least, own = feedback.rounded(best), feedback.rounded(cost)
    return {
        "": [path],
        "missed": ["No path could be read in its answer."],
        "no path": [path if stated.states else given],
        "illegal": [path, "No step leads from {} to {}.".format(*bad_step or "??")],
        "costlier": [path, f"That comes to {own}, and the best path to {least}."],
        "misreported": [path, given, f"That path comes to {own}."],
        "wrong cost": [given, f"The best path comes to {least}."],
    }


def check_of(fault: str, settings: SearchSettings, best: float) -> str:
    """For a snippet: a condition that an answer with this fault breaks."""
    path = f"reader.{'order' if 'order' in settings.returns else 'path'}(answer)"
    if not {"path", "order"} & set(settings.returns):
        numbers = f"reader.{'distance' if 'distances' in settings.returns else 'numbers'}(answer)"
        if best == inf:
            return (
                f"not any(0 <= cost < {_LEAST_INFINITY} for cost in {numbers})  # there is no path"
            )
        slack = _SLACK * best if best % 1 else 1e-6
        return f"any(abs(cost - {best:.6g}) < {slack:.2g} for cost in {numbers})"
    if best == inf:
        return f"not {path}  # there is no path"
    cost = f"reader.cost_of({path})"
    if fault == "costlier" and settings.counts_steps:
        return f"len({path}) == {best + 1:g}"
    if fault == "costlier":
        return f"{cost} == {feedback.rounded(best)}"
    if fault == "misreported":
        sums = f"({cost}, len({path}) - 1)" if settings.counts_steps else f"[{cost}]"
        is_near = f"abs(given - cost) <= {_SLACK} * cost"
        return f"any({is_near} for given in reader.numbers(answer) for cost in {sums})"
    return f"{cost} is not None  # the path leads from the start to the goal"
