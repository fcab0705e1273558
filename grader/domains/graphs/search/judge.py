"""The verdict on a search: its path must be right and proven, and each expansion due and needed."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from math import inf
from typing import Any

from grader.contract.judge import Behaviour
from grader.contract.old_judge import Judge
from grader.core.case import Case, Run, Trace
from grader.core.results import Finding, Picture
from grader.core.scoring import PASS, Mark, RareFaults, Verdict
from grader.domains.graphs.conventions.search import SearchConvention
from grader.domains.graphs.search import evidence, notation, picture, recognisers
from grader.domains.graphs.search.lessons import LESSONS
from grader.domains.graphs.search.review import Review

_UNPROVEN = ("unproven", "gave up")


class SearchJudge(Judge[SearchConvention]):
    lessons = LESSONS
    default_scoring = RareFaults()

    def _review(self, case: Case, answer: Any, trace: Trace) -> Review:
        return Review(case.expected, self.convention.settings, answer, trace)

    def _criteria(self, case: Case) -> list[str]:
        """Any search is cheapest where there is no path, and in order where the start is a goal."""
        idle = {0: ("cost", "order"), inf: ("cost",)}.get(case.expected.best, ())
        points = self.task.points
        return [name for name in points if name not in idle or "path" not in points]

    def stakes(self, case: Case, run: Run) -> Verdict:
        return Verdict(dict.fromkeys(self._criteria(case), PASS))

    def marks(self, case: Case, answer: Any, trace: Trace) -> Verdict:
        review = self._review(case, answer, trace)
        faults = {criterion: review.fault(criterion) for criterion in self._criteria(case)}
        marks = {c: Mark(not fault, fault, fault not in _UNPROVEN) for c, fault in faults.items()}
        # One form of depth first must fit every case: "stays" is excused unless one needs "moves".
        settings = review.settings
        either = settings.algorithm == "depth_first" and settings.met_again == "either"
        if either and faults.get("order") == "" and review.in_order == {"stays"}:
            marks["order"] = Mark(True, "two forms")
        metrics = {}
        if settings.is_optimal and not review.path_fault:
            metrics["states_expanded"] = len(review.trace), len(case.expected.needed)
        return Verdict(marks, metrics, allows_excuses=review.in_order != {"moves"})

    def old_is_constant(self, cases: Sequence[Case], answers: Iterable[Any]) -> bool:
        return len(set(map(repr, answers))) == 1

    def describe(self, case: Case) -> dict[str, Any]:
        return notation.written(case.expected.graph)

    def finding(self, case: Case, run: Run, criterion: str) -> Finding:
        review = self._review(case, run.answer, run.trace)
        return evidence.finding(f"`{self.task.function}`", review, criterion, run.as_returned)

    def picture(self, case: Case, run: Run) -> Picture | None:
        if len(notation.states_of(case.expected.graph)) > notation.MOST_STATES:
            return None
        review = self._review(case, run.answer, run.trace)
        return picture.beside_a_right_search(review, run.as_returned if run.returned else None)

    def checks(self, case: Case, run: Run, criterion: str) -> Sequence[str]:
        review = self._review(case, run.answer, run.trace)
        return evidence.checks(review, criterion) if run.returned else ()

    def behaviour(self, case: Case, answer: Any, trace: Trace) -> Behaviour:
        """Only what goes wrong is compared, as right searches differ in how they break ties."""
        review = self._review(case, answer, trace)
        details = {
            "path": None,
            "cost": review.cost,
            "order": tuple(each.state for each in review.expansions if not each.again),
            "expansions": tuple(sorted({each.state for each in review.expansions if each.waste})),
        }
        return {
            criterion: review.path_fault or (fault and (fault, details[criterion]))
            for criterion in self.task.points
            for fault in [review.fault(criterion)]
        }

    def old_recognise(self, cases: Sequence[Case], runs: Sequence[Run]) -> str | None:
        pairs = zip(cases, runs, strict=True)
        reviews = [self._review(case, run.answer, run.trace) for case, run in pairs if run.returned]
        return recognisers.recognise(reviews)
