"""The verdict on one step of a solver. Any tie, any order of arcs and any solution is right."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from grader.contract.convention import Source
from grader.contract.judge import Behaviour
from grader.contract.old_judge import Judge
from grader.core.case import Case, Run, Trace
from grader.core.results import Finding, Picture
from grader.core.scoring import PASS, Mark, RareFaults, Verdict, mark_for
from grader.domains.csp import evidence, recognisers
from grader.domains.csp.convention import PRUNING_STEPS, YES_OR_NO, Answer, StepConvention
from grader.domains.csp.faults import LARGE, Seen, faults
from grader.domains.csp.lessons import LESSONS


class Expected(NamedTuple):
    """
    readings  what is right, under each reading of the handout; see `faults`
    suspects  on the ladder, how each mistaken heuristic ranks the choices: (mistakes, ranking)
    """

    readings: Sequence[Any]
    suspects: Sequence[tuple[tuple[str, ...], Mapping[Any, Any]]] = ()


class StepJudge(Judge[StepConvention]):
    lessons = LESSONS
    default_scoring = RareFaults()

    def _criteria(self, case: Case) -> Iterator[str]:
        return (name for name in self.task.points if (name == "effort") == (case.family == LARGE))

    def _faults(self, case: Case, answer: Answer) -> list[dict[str, str]]:
        """Under each reading, the reason for which each criterion fails, or ""."""
        found = (faults(self.convention, case, answer, each) for each in case.expected.readings)
        return [
            {name: each[name] for name in self._criteria(case) if name in each} for each in found
        ]

    def marks(self, case: Case, answer: Answer, trace: Trace) -> Verdict:
        """The second reading is excused, unless some case of the task needs the first."""
        found = self._faults(case, answer)
        fails_first, fails_second = any(found[0].values()), any(found[-1].values())
        if fails_first and not fails_second:
            return Verdict({c: Mark(True, why and "second reading") for c, why in found[0].items()})
        marks = {criterion: mark_for(why) for criterion, why in found[_closest(found)].items()}
        return Verdict(marks, allows_excuses=fails_first or not fails_second)

    def stakes(self, case: Case, run: Run) -> Verdict:
        return Verdict(dict.fromkeys(self._criteria(case), PASS))

    def old_is_constant(self, cases: Sequence[Case], answers: Iterable[Any]) -> bool:
        """A step that prunes must also have left every domain as it was."""
        returned = set()
        for case, answer in zip(cases, answers, strict=True):
            if any(
                left != set(case.visible["domains"].get(x, ()))
                for x, left in answer.domains.items()
            ):
                return False
            returned.add(repr(answer.returned))
        return len(returned) == 1

    def old_doubt(self, cases: Sequence[Case], runs: Sequence[Run]) -> str:
        verdicts = map(self.verdict, cases, runs)
        if all(mark.passed for each in verdicts for mark in each.marks.values()):
            return "right on every case by one reading of the handout, but not always the same one"
        return ""

    def describe(self, case: Case) -> dict[str, Any]:
        return {key: value for key, value in case.visible.items() if key != "watch"}

    def _shown(self, case: Case, run: Run) -> evidence.Shown:
        answer = self.answer(case, run)
        reading = _closest(self._faults(case, answer))
        return evidence.Shown(self.convention, case, answer if run.returned else None, reading)

    def finding(self, case: Case, run: Run, criterion: str) -> Finding:
        return self._shown(case, run).finding(criterion)

    def picture(self, case: Case, run: Run) -> Picture | None:
        return self._shown(case, run).picture()

    def replay(self, case: Case, run: Run, criterion: str) -> Source:
        source = self.convention.call_source(case)
        if self.task.settings.step in PRUNING_STEPS:
            source = source._replace(shown=f"answer, {self.convention.domains_source}")
        walks_sets = self.task.settings.step not in ("enforce_node_consistency", *YES_OR_NO)
        checks = self._shown(case, run).checks(criterion)
        return source._replace(checks=checks, walks_sets=walks_sets)

    def behaviour(self, case: Case, answer: Answer, trace: Trace) -> Behaviour:
        """Models take no notes, so a result that depends on the student's order of work seldom
        matches one. That is left to `recognise`."""
        step, seen = self.task.settings.step, (answer.returned, answer.notes)
        if step in PRUNING_STEPS:
            domains = sorted((x, sorted(map(repr, each))) for x, each in answer.domains.items())
            emptied = step == "ac3" and not all(answer.domains.values())
            notes = "kept" in self._faults(case, answer)[0].values() and answer.notes
            seen = ("flag" in self.task.points and answer.flag, [emptied or domains, notes or []])
        elif step in YES_OR_NO:
            seen = (answer.flag, [])
        return dict.fromkeys(self.task.points, repr(seen))

    def old_recognise(self, cases: Sequence[Case], runs: Sequence[Run]) -> str | None:
        return recognisers.recognise(self.task.settings.step, list(map(self._seen, cases, runs)))

    def _seen(self, case: Case, run: Run) -> Seen:
        edges = set()
        if self.task.settings.step == "ac3":
            csp = self.convention.network(case.visible)
            edges = {frozenset((x, y)) for x in csp.variables for y in csp.neighbors(x)}
        return Seen(case, run, self.answer(case, run), self.verdict(case, run).marks, edges)


def _closest(found: Sequence[Mapping[str, str]]) -> int:
    """The reading under which the least is wrong."""
    return min(range(len(found)), key=lambda reading: sum(map(bool, found[reading].values())))
