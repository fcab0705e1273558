"""The verdict on a heuristic, which is asked about every state of a space and compared with the
true costs. A task's cases are one family, as one overestimate is enough."""

from __future__ import annotations

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress, count, repeat
from math import nan
from operator import gt, lt, sub
from typing import Any, NamedTuple

from grader.contract.convention import Source
from grader.contract.judge import Assessment, Behaviour, Doubt, Judge
from grader.core.case import Case
from grader.core.recording import Stop
from grader.core.results import Finding, Picture
from grader.core.scoring import PASS, Mark, Thresholds, Verdict, mark_for
from grader.core.text import listing, plural, shown
from grader.domains.graphs.conventions.heuristics import (
    MOST_REQUIRED,
    TOO_SLOW,
    UNREACHED,
    HeuristicConvention,
)
from grader.domains.graphs.heuristic_mistakes import MISTAKES
from grader.sandbox.session import OUT_OF_TIME

# A heuristic whose mean is no more than this is trivial.
TRIVIAL_MEAN = 1
# Estimates arrive rounded to six places.
_TOLERANCE = 1e-5
# With a larger share of the states out of reach, too little of a heuristic is seen to judge it.
_MOST_UNREACHED = 0.5


@dataclass(frozen=True, kw_only=True)
class StateSpace(ABC):
    """The states of one case, each known by its position. Every move costs 1. A subclass for each
    problem puts its states into words and pictures.

    costs             each state's true cost, h*
    sources, targets  the two ends of each edge
    values            each state's estimate, where the task names the heuristic
    needs             for strength, (state, estimate): with less, A* has to expand that state
    is_varied         whether any useful heuristic has a mean above `TRIVIAL_MEAN` here
    """

    costs: Sequence[int]
    sources: Sequence[int] = ()
    targets: Sequence[int] = ()
    values: Sequence[int] = ()
    needs: Sequence[tuple[int, int]] = ()
    is_varied: bool = False

    @abstractmethod
    def describe(self) -> dict[str, Any]:
        """See `Judge.describe`."""

    @abstractmethod
    def state_in_words(self, state: int) -> str:
        """Words that follow "It returned 3"."""

    @abstractmethod
    def best_path_in_words(self, state: int) -> str: ...

    @abstractmethod
    def picture(self, states: Sequence[int], *, solved: bool) -> Picture:
        """One state, or the two ends of an edge. With `solved`, a best path too."""

    def expanded_with(self, estimates: Sequence[float]) -> list[int]:
        """The states that A* has to expand, however it breaks ties."""
        return [state for state, need in self.needs if estimates[state] < need - _TOLERANCE]


class Fault(NamedTuple):
    """`states` are the easiest that show it: one, or the two ends of an edge."""

    reason: str
    states: Sequence[int]


class HeuristicAssessment(Assessment[HeuristicConvention[Any], Case[Any, StateSpace]]):
    """Of a list with an estimate for each state. A case can have 25,000 states, so the comparisons
    use `map` and `operator`, which keep the loops out of Python."""

    judge: HeuristicJudge
    has_separate_faults = True

    @property
    def _space(self) -> StateSpace:
        return self.case.expected

    @property
    def was_given_up(self) -> bool:
        is_large = len(self._space.costs) > MOST_REQUIRED
        return is_large and (self.run.answer == TOO_SLOW or self.run == OUT_OF_TIME)

    @cached_property
    def _estimates(self) -> Sequence[float]:
        """An unreached state gets NaN. No comparison with that holds, so it shows no fault."""
        answer: list[Any] = self.run.answer
        return [nan if h == UNREACHED else h for h in answer] if self._unreached else answer

    @cached_property
    def _unreached(self) -> int:
        return int(self.run.answer.count(UNREACHED))

    @property
    def _mean(self) -> float:
        reached: list[Any] = self.run.answer
        if self._unreached:
            reached = [h for h in reached if h != UNREACHED]
        return float(sum(reached) / len(reached))

    @cached_property
    def _expanded(self) -> list[int]:
        return self._space.expanded_with(self._estimates)

    @cached_property
    def faults(self) -> dict[str, Fault]:
        """For each criterion that a run fails, if it returned."""
        points = self.task.points
        if self.was_given_up or not self.run.returned:
            return {}
        if fault := self._unusable():
            return dict.fromkeys(points, fault)
        # No task has `value` beside another criterion.
        if fault := self._wrong_value() if "value" in points else self._inadmissible():
            return dict.fromkeys(points, fault)
        checks = {"consistent": self._inconsistent, "strength": self._weak}
        found = {criterion: checks[criterion]() for criterion in points if criterion in checks}
        return {criterion: fault for criterion, fault in found.items() if fault}

    def _easiest(self, reason: str, is_wrong: Iterable[bool]) -> Fault | None:
        state = min(compress(count(), is_wrong), key=self._space.costs.__getitem__, default=None)
        return None if state is None else Fault(reason, [state])

    def _unusable(self) -> Fault | None:
        answer = self.run.answer
        if type(answer) is not list or len(answer) != len(self._space.costs):
            return Fault("form", [0])
        # Only NaN differs from itself.
        is_no_number = (h != h if type(h) in (int, float, bool) else h != UNREACHED for h in answer)
        if fault := self._easiest("form", is_no_number):
            return fault
        if self._unreached > _MOST_UNREACHED * len(answer):
            return self._easiest("unreached", (h == UNREACHED for h in answer))
        return None

    def _wrong_value(self) -> Fault | None:
        errors = map(abs, map(sub, self._estimates, self._space.values))
        return self._easiest("value", map(gt, errors, repeat(_TOLERANCE)))

    def _inadmissible(self) -> Fault | None:
        estimates, costs = self._estimates, self._space.costs
        excesses = map(sub, estimates, costs)
        if fault := self._easiest("over", map(gt, excesses, repeat(_TOLERANCE))):
            return fault
        if fault := self._easiest("negative", map(lt, estimates, repeat(-_TOLERANCE))):
            return fault
        if self._space.is_varied and self._mean <= TRIVIAL_MEAN:
            return Fault("trivial", [costs.index(max(costs))])
        return None

    def _inconsistent(self) -> Fault | None:
        space, estimate = self._space, self._estimates.__getitem__
        drops = map(sub, map(estimate, space.sources), map(estimate, space.targets))
        is_too_steep = map(gt, drops, repeat(1 + _TOLERANCE))
        edges = compress(zip(space.sources, space.targets, strict=True), is_too_steep)
        edge = min(edges, key=lambda edge: space.costs[edge[0]], default=None)
        return Fault("drop", edge) if edge else None

    def _weak(self) -> Fault | None:
        if len(self._expanded) <= min(self.judge.thresholds):
            return None
        costs, estimates = self._space.costs, self._estimates
        return Fault("weak", [max(self._expanded, key=lambda at: costs[at] - estimates[at])])

    def marks(self) -> Verdict:
        marks = dict.fromkeys(self.task.points, PASS)
        marks |= {criterion: mark_for(fault.reason) for criterion, fault in self.faults.items()}
        if marks.get("strength", PASS).reason == "weak":
            thresholds = self.judge.thresholds
            met = sum(len(self._expanded) <= threshold for threshold in thresholds)
            marks["strength"] = Mark(False, "weak", achieved=met, possible=len(thresholds))
        return Verdict(marks)

    def marks_at_risk(self) -> Verdict:
        return Verdict({}) if self.was_given_up else super().marks_at_risk()

    @property
    def shown_fault(self) -> Fault:
        """The fault of `criterion_shown` or the first, or else the state on which the call raised,
        with an empty reason."""
        if self.faults:
            return self.faults.get(self.criterion_shown) or next(iter(self.faults.values()))
        last = len(self._space.costs) - 1
        raised_on = self.run.trace[0] if self.run.trace else None
        return Fault("", [raised_on if type(raised_on) is int and 0 <= raised_on <= last else last])

    def case_to_trace(self) -> Case[Any, StateSpace]:
        visible = self.convention.only(self.case.visible, self.shown_fault.states)
        return replace(self.case, visible=visible, memo={})

    def stops(self) -> Sequence[Stop]:
        """Of an edge's two ends, the second is where the estimate has fallen too far."""
        stops = super().stops()
        if len(self.shown_fault.states) == 1:
            return stops
        functions = [each.moment.stack[0].function for each in stops]
        own = [stop for stop, name in zip(stops, functions, strict=True) if name == functions[-1]]
        return [*own[:-1], *(stop._replace(wrong=True) for stop in own[-1:])]

    def _what_it_returned(self, state: int) -> str:
        answer = self.run.answer
        estimate = answer[state] if type(answer) is list and state < len(answer) else answer
        return f"It returned `{shown(estimate)}` {self._space.state_in_words(state)}."

    def _true_cost(self, state: int) -> str:
        space = self._space
        return f"The true cost is {space.costs[state]}: {space.best_path_in_words(state)}."

    def finding(self, criterion: str) -> Finding:
        (reason, states), space = self.shown_fault, self._space
        function, state = f"`{self.task.function}`", states[0]
        said = self._what_it_returned(state)
        match reason:
            case "form":
                return Finding(f"{function} did not return a number.", (said,))
            case "unreached":
                where = f"It offers no way for Pacman to be {space.state_in_words(state)}."
                problem = f"`{self.convention.builds_on}`"
                return Finding(f"{function} cannot be tried, as {problem} lacks moves.", (where,))
            case "value":
                right = f"The right value is {space.values[state]}."
                return Finding(f"{function} returned a wrong value.", (said, right))
            case "over":
                at_a_goal = "That is a goal, so the true cost is 0."
                truth = self._true_cost(state) if space.costs[state] else at_a_goal
                return Finding(f"{function} overestimates, so it is not admissible.", (said, truth))
            case "negative":
                return Finding(f"{function} is below zero, which no cost can be.", (said,))
            case "drop":
                then = self._what_it_returned(states[1])
                rule = "They are one move apart, so the estimate may fall by at most 1."
                return Finding(f"{function} is not consistent.", (said, then, rule))
            case "trivial":
                mean = f"Its mean is {self._mean:.2f}, and must be over {TRIVIAL_MEAN}."
                evidence = mean, said, self._true_cost(state)
                return Finding(f"{function} is trivial, which earns nothing.", evidence)
        expanded = plural(len(self._expanded), "state")
        full, *lower = sorted(self.judge.thresholds)
        counted = f"With it, A* has to expand {expanded}. Full marks need at most {full}."
        if lower:
            steps = listing([str(threshold) for threshold in reversed(lower)], "or")
            counted += f" Getting down to {steps} earns a part of them."
        weakest = f"It underestimates most here: {said[0].lower()}{said[1:]}"
        evidence = counted, weakest, self._true_cost(state)
        return Finding(f"{function} is too weak for full marks.", evidence)

    def picture(self) -> Picture | None:
        if not (self.run.returned or self.run.trace):
            return None
        reason, states = self.shown_fault
        solved = reason in ("over", "trivial", "weak") and self._space.costs[states[0]] > 0
        return self._space.picture(states, solved=solved)

    def snippet(self, criterion: str) -> Source:
        (reason, states), space = self.shown_fault, self._space
        checks = {
            "form": ["isinstance(answer[0], (int, float)) and answer[0] >= 0"],
            "over": [f"answer[0] <= {space.costs[states[0]]}"],
            "negative": ["answer[0] >= 0"],
            "drop": ["answer[0] <= 1 + answer[1]"],
            "trivial": [f"answer[0] > {TRIVIAL_MEAN}"],
        }
        if reason == "weak":
            estimate, cost = self._estimates[states[0]], space.costs[states[0]]
            checks["weak"] = [f"answer[0] > {estimate}  # the true cost is {cost}"]
        if space.values:
            checks["value"] = [f"answer[0] == {space.values[states[0]]}"]
        asked = self.convention.states(self.case.visible)
        source = self.convention.source_for(self.case, [asked[state] for state in states])
        return source._replace(checks=checks.get(reason, []))

    def behaviour(self) -> Behaviour:
        """A digest of the estimates, in which 2.0 is the same as 2."""
        numbers = repr(self.run.answer).replace(".0,", ",").replace(".0]", "]")
        return dict.fromkeys(self.task.points, hashlib.sha256(numbers.encode()).hexdigest()[:16])


class HeuristicJudge(Judge[HeuristicConvention[Any]]):
    scoring = {"strength": Thresholds()}

    def __init__(self, convention: HeuristicConvention[Any], thresholds: Sequence[int]) -> None:
        super().__init__(convention, HeuristicAssessment, MISTAKES)
        self.thresholds = thresholds

    def describe(self, case: Case[Any, StateSpace]) -> dict[str, Any]:
        return case.expected.describe()

    def doubt(self, assessments: Sequence[HeuristicAssessment]) -> Doubt | None:
        if not any(each.was_given_up for each in assessments):
            return None
        cause = "is too slow to be tried on every board within the time limits"
        return Doubt(cause, holds_points=True)
