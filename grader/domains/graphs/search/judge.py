"""The verdict on a search: its path must be right and proven, and each expansion must be in turn
and needed."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from math import inf
from typing import Any

from grader.contract.convention import Source
from grader.contract.judge import Assessment, Behaviour, Judge
from grader.core.case import Case
from grader.core.recording import Stop
from grader.core.results import Finding, Picture
from grader.core.scoring import PASS, Mark, RareFaults, Verdict
from grader.core.text import shown
from grader.domains.graphs import notation
from grader.domains.graphs.conventions.search import SearchConvention
from grader.domains.graphs.search import feedback
from grader.domains.graphs.search.review import Expected, Review

# What is visible is `Graph.beginning`, and the oracle is the graph.
SearchCase = Case[tuple[Any, ...], Expected]

_UNPROVEN = ("unproven", "gave up")


class SearchAssessment(Assessment[SearchConvention, SearchCase]):
    @cached_property
    def review(self) -> Review:
        return Review(self.case.expected, self.convention.settings, self.run.answer, self.run.trace)

    @property
    def _criteria(self) -> list[str]:
        """Any search is cheapest where there is no path, and in order where the start is a goal."""
        untested = {0: ("cost", "order"), inf: ("cost",)}.get(self.case.expected.best, ())
        points = self.task.points
        return [name for name in points if name not in untested or "path" not in points]

    def marks_at_risk(self) -> Verdict:
        return Verdict(dict.fromkeys(self._criteria, PASS))

    def marks(self) -> Verdict:
        review, settings = self.review, self.convention.settings
        faults = {criterion: review.fault(criterion) for criterion in self._criteria}
        marks = {c: Mark(not fault, fault, fault not in _UNPROVEN) for c, fault in faults.items()}
        # One form of depth first must fit every case: "stays" is excused unless one needs "moves".
        has_a_choice = len(settings.permitted_forms) > 1
        if has_a_choice and faults.get("order") == "" and review.in_order == {"stays"}:
            marks["order"] = Mark(True, "two forms")
        metrics = {}
        if settings.is_optimal and not review.path_fault:
            metrics["states_expanded"] = len(review.trace), len(self.case.expected.needed)
        return Verdict(marks, metrics, allows_excuses=review.in_order != {"moves"})

    def finding(self, criterion: str) -> Finding:
        return feedback.finding(self.task.function, self.review, criterion, self.run.as_returned)

    def picture(self) -> Picture | None:
        if len(notation.states_of(self.case.expected.graph)) > notation.MOST_STATES:
            return None
        returned = self.run.as_returned if self.run.returned else None
        right = self.review.nearest_right_search
        searches = [
            feedback.students_steps(self.review, returned),
            feedback.step_by_step("A right search", right, shown(right.answer)),
        ]
        return feedback.picture(self.review, searches)

    def stops(self) -> Sequence[Stop]:
        return feedback.stops(self.review, self.run) or super().stops()

    def snippet(self, criterion: str) -> Source:
        source = self.convention.call_source(self.case)
        return source._replace(checks=[self._check(criterion)]) if self.run.returned else source

    def _check(self, criterion: str) -> str:
        review, best = self.review, self.case.expected.best
        match review.fault(criterion):
            case "unproven" | "gave up":
                return f"{review.unexpanded[0]!r} in problem.expanded"
            case "costlier" if review.settings.counts_steps:
                return f"len(answer) == {best}"
            case "costlier":
                return f"round(sum(problem.walk(answer)), 6) == {feedback.rounded(best)}"
            case "out of turn" | "repeat" | "beyond":
                wrong = review.trace[: review.first_wrong_steps[criterion] + 1]
                return f"problem.expanded[:{len(wrong)}] != {wrong!r}  # the last of these is wrong"
        if best == inf:
            return "answer is None"
        if best == 0:
            return "answer == []"
        return "problem.walk(answer)  # the actions lead from the start to a goal"

    def behaviour(self) -> Behaviour:
        """Only what goes wrong is compared, as right searches differ in how they break ties."""
        return {criterion: self._what_goes_wrong(criterion) for criterion in self.task.points}

    def _what_goes_wrong(self, criterion: str) -> Any:
        review, fault = self.review, self.review.fault(criterion)
        if review.path_fault or not fault:
            return fault
        if criterion == "cost":
            return fault, review.cost
        if criterion == "order":
            return fault, tuple(each.state for each in review.expansions if not each.again)
        return fault, tuple(sorted({each.state for each in review.expansions if each.waste}))


class SearchJudge(Judge[SearchConvention]):
    default_scoring = RareFaults()

    def describe(self, case: SearchCase) -> dict[str, Any]:
        return notation.as_table(case.expected.graph)

    def is_constant(self, assessments: Sequence[SearchAssessment]) -> bool:
        return len({repr(each.run.answer) for each in assessments}) == 1
