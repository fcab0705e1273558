"""The verdict on a heuristic. A task's cases are one family, as one overestimate is enough."""

from __future__ import annotations

import hashlib
from abc import abstractmethod
from collections.abc import Sequence
from statistics import fmean
from typing import Any

from grader.contract.convention import Source
from grader.contract.judge import Behaviour
from grader.contract.old_judge import Judge
from grader.core.case import Case, Run, Trace
from grader.core.results import Finding, Picture
from grader.core.scoring import PASS, Bars, Mark, Verdict, mark_for
from grader.core.text import listing, plural, shown
from grader.domains.graphs.conventions.heuristics import (
    MOST_REQUIRED,
    TOO_SLOW,
    HeuristicConvention,
)
from grader.domains.graphs.heuristics.chart import FLOOR, Chart, Fault, expanded, faults, reached
from grader.domains.graphs.heuristics.lessons import LESSONS
from grader.sandbox.session import OUT_OF_TIME


class HeuristicJudge(Judge[HeuristicConvention[Any]]):
    lessons = LESSONS
    scoring = {"strength": Bars()}

    def __init__(self, convention: HeuristicConvention[Any], bars: Sequence[int]) -> None:
        """The highest of `bars` comes first."""
        super().__init__(convention)
        self.bars = bars

    @abstractmethod
    def _chart(self, case: Case) -> Chart: ...

    @abstractmethod
    def _name(self, case: Case, state: int) -> str:
        """As in "it returned 3 ..."."""

    @abstractmethod
    def _way_out(self, case: Case, state: int) -> str:
        """A best path from the state, in words."""

    @abstractmethod
    def _draw(self, case: Case, states: Sequence[int], *, solved: bool) -> Picture: ...

    def _faults(self, case: Case, answer: Any) -> dict[str, Fault]:
        chart = self._chart(case)
        if answer == TOO_SLOW and len(chart.costs) > MOST_REQUIRED:
            return dict.fromkeys(self.task.points, Fault())
        found = faults(chart, answer)
        found["strength"] = found["admissible"]
        if chart.needs and not found["admissible"].reason:
            states = expanded(chart, answer)
            if len(states) > self.bars[-1]:
                farthest = max(states, key=lambda state: chart.costs[state] - answer[state])
                found["strength"] = Fault("weak", [farthest])
        return {criterion: found[criterion] for criterion in self.task.points}

    def marks(self, case: Case, answer: Any, trace: Trace) -> Verdict:
        marks = {c: mark_for(fault.reason) for c, fault in self._faults(case, answer).items()}
        if marks.get("strength", PASS).reason == "weak":
            count = len(expanded(self._chart(case), answer))
            cleared = sum(count <= bar for bar in self.bars)
            marks["strength"] = Mark(False, "weak", achieved=cleared, possible=len(self.bars))
        return Verdict(marks)

    def stakes(self, case: Case, run: Run) -> Verdict:
        return Verdict({}) if self._was_given_up(case, run) else super().stakes(case, run)

    def _was_given_up(self, case: Case, run: Run) -> bool:
        is_large = len(self._chart(case).costs) > MOST_REQUIRED
        return is_large and (run.answer == TOO_SLOW or run == OUT_OF_TIME)

    def unchecked(self, cases: Sequence[Case], runs: Sequence[Run]) -> str:
        gave_up = any(map(self._was_given_up, cases, runs))
        return "is too slow to be tried on every board within the time limits" if gave_up else ""

    def _focus(self, case: Case, run: Run) -> Fault:
        """The first fault, or the state on which the call raised."""
        if run.returned:
            return next((f for f in self._faults(case, run.answer).values() if f.reason), Fault())
        last = len(self._chart(case).costs) - 1
        return Fault(
            "", [at for at in run.trace[:1] if type(at) is int and 0 <= at <= last] or [last]
        )

    def finding(self, case: Case, run: Run, criterion: str) -> Finding:
        (reason, (state, *others)), chart = self._focus(case, run), self._chart(case)
        function, cost = f"`{self.task.function}`", chart.costs[state]
        h = run.answer[state] if type(run.answer) is list and run.answer[state:] else run.answer
        said = f"It returned `{shown(h)}` {self._name(case, state)}."
        truth = f"The true cost is {cost}: {self._way_out(case, state)}."
        match reason:
            case "form":
                return Finding(f"{function} did not return a number.", (said,))
            case "unreached":
                where = f"It offers no way for Pacman to be {self._name(case, state)}."
                problem = f"`{self.convention.builds_on}`"
                return Finding(f"{function} cannot be tried, as {problem} lacks moves.", (where,))
            case "value":
                right = f"The right value is {chart.values[state]}."
                return Finding(f"{function} returned a wrong value.", (said, right))
            case "over":
                truth = truth if cost else "That is a goal, so the true cost is 0."
                return Finding(f"{function} overestimates, so it is not admissible.", (said, truth))
            case "negative":
                return Finding(f"{function} is below zero, which no cost can be.", (said,))
            case "drop":
                then = (
                    f"It returned `{shown(run.answer[others[0]])}` {self._name(case, others[0])}."
                )
                rule = "They are one move apart, so the estimate may fall by at most 1."
                return Finding(f"{function} is not consistent.", (said, then, rule))
            case "trivial":
                mean = f"Its mean is {fmean(reached(run.answer)):.2f}, and must be over {FLOOR}."
                return Finding(f"{function} is trivial, which earns nothing.", (mean, said, truth))
        count = plural(len(expanded(chart, run.answer)), "state")
        bars = listing([str(bar) for bar in self.bars])
        bars = f"With it, A* has to expand {count}. The bars are {bars}."
        return Finding(
            f"{function} is too weak for full marks.",
            (bars, f"Its worst: {said}", truth),
        )

    def picture(self, case: Case, run: Run) -> Picture | None:
        reason, states = self._focus(case, run)
        solved = reason in ("over", "trivial", "weak") and self._chart(case).costs[states[0]] > 0
        return self._draw(case, states, solved=solved) if run.returned or run.trace else None

    def replay(self, case: Case, run: Run, criterion: str) -> Source:
        (reason, states), chart = self._focus(case, run), self._chart(case)
        checks = {
            "form": "isinstance(answer[0], (int, float)) and answer[0] >= 0",
            "value": chart.values and f"answer[0] == {chart.values[states[0]]}",
            "over": f"answer[0] <= {chart.costs[states[0]]}",
            "negative": "answer[0] >= 0",
            "drop": "answer[0] <= 1 + answer[1]",
            "trivial": f"answer[0] > {FLOOR}",
        }
        asked = self.convention.states(case.visible)
        source = self.convention.source_for(case, [asked[state] for state in states])
        return source._replace(checks=[str(checks[reason])] if reason in checks else [])

    def behaviour(self, case: Case, answer: Any, trace: Trace) -> Behaviour:
        numbers = repr(answer).replace(".0,", ",").replace(".0]", "]")
        return dict.fromkeys(self.task.points, hashlib.sha256(numbers.encode()).hexdigest()[:16])

    def old_recognise(self, cases: Sequence[Case], runs: Sequence[Run]) -> str | None:
        found = {self._focus(case, run).reason for case, run in zip(cases, runs, strict=True)}
        return "trivial-estimate" if found - {""} == {"trivial"} else None
