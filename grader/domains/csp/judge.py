"""The verdict on one step of a solver. Any tie, any order of arcs and any solution is right."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from grader.contract.convention import Source
from grader.contract.judge import Assessment, Behaviour, Doubt, Judge
from grader.core.case import Case
from grader.core.recording import CHANGE, Stop, Traced
from grader.core.results import Finding, Picture
from grader.core.scoring import PASS, Mark, RareFaults, Verdict, mark_for
from grader.core.text import shown
from grader.domains.csp import tracing
from grader.domains.csp.convention import PRUNING_STEPS, YES_OR_NO, Problem, StepConvention
from grader.domains.csp.evidence import Evidence
from grader.domains.csp.faults import LARGE, Answer, faults, misplaced, read_answer


class Expected(NamedTuple):
    """
    readings        what is right, under each reading of the handout; see `faults`
    wrong_rankings  on a diagnostic case, how each wrong heuristic ranks the choices, as
                    (its mistakes, its ranking)
    """

    readings: Sequence[Any]
    wrong_rankings: Sequence[tuple[tuple[str, ...], Mapping[Any, Any]]] = ()


StepCase = Case[Problem, Expected]


class StepAssessment(Assessment[StepConvention, StepCase]):
    @property
    def step(self) -> str:
        return self.convention.settings.step

    @cached_property
    def answer(self) -> Answer:
        answer = read_answer(self.run.answer)
        if self.run.returned and self.judge.tracing_for(self.case):
            names = self.case.visible["domains"]
            return answer._replace(notes=tracing.notes_on(self.step, self.run.recording, names))
        return answer

    @property
    def reasons(self) -> set[str]:
        """Why it fails, over all criteria."""
        return {mark.reason for mark in self.verdict.marks.values() if not mark.passed}

    @property
    def _criteria(self) -> list[str]:
        """The large problems test `effort`, and the others all the rest."""
        is_large = self.case.family == LARGE
        return [name for name in self.task.points if (name == "effort") == is_large]

    @cached_property
    def _faults(self) -> list[dict[str, str]]:
        """Under each reading, the reason for which each criterion fails, or ""."""
        readings = self.case.expected.readings
        found = (faults(self.convention, self.case, self.answer, each) for each in readings)
        return [{name: each[name] for name in self._criteria if name in each} for each in found]

    @property
    def _closest_reading(self) -> int:
        """The one under which the least is wrong."""
        counts = [sum(map(bool, each.values())) for each in self._faults]
        return counts.index(min(counts))

    def marks(self) -> Verdict:
        """The second reading is excused, unless some case of the task needs the first."""
        first, second = self._faults[0], self._faults[-1]
        fails_first, fails_second = any(first.values()), any(second.values())
        if fails_first and not fails_second:
            excused = Mark(True, "second reading")
            return Verdict({name: excused if why else PASS for name, why in first.items()})
        marks = {name: mark_for(why) for name, why in self._faults[self._closest_reading].items()}
        return Verdict(marks, allows_excuses=fails_first or not fails_second)

    def marks_at_risk(self) -> Verdict:
        return Verdict(dict.fromkeys(self._criteria, PASS))

    @cached_property
    def _evidence(self) -> Evidence:
        answer = self.answer if self.run.returned else None
        return Evidence(self.convention, self.case, answer, self._closest_reading)

    def finding(self, criterion: str) -> Finding:
        return self._evidence.finding(criterion)

    def picture(self) -> Picture | None:
        return self._evidence.picture()

    def stops(self) -> Sequence[Stop]:
        stops, recording = super().stops(), self.run.recording
        if not (stops and stops[-1].wrong) or self.step not in PRUNING_STEPS:
            return stops
        _, right = self.case.expected.readings[self._closest_reading]
        needed = right if "domains" in self.failed and "removed" in self.reasons else {}
        if self.run.returned and "domains" in self.failed:
            kept = [(x, a) for how, x, a in misplaced(self.answer, right) if how == "kept"]
            if kept:
                x, a = kept[0]
                did = f"{stops[-1].did}, with `{shown(a)}` still in the domain of `{x}`"
                stops = [*stops[:-1], stops[-1]._replace(did=did)]
        stops = recording.in_order([*stops, *tracing.removals(recording, needed)])
        if self.step != "ac3" or not self.run.returned:
            return stops
        return [
            tracing.seen_from_outside_revise(each) if each.moment.kind == CHANGE else each
            for each in stops
        ]

    def snippet(self, criterion: str) -> Source:
        source = self.convention.call_source(self.case)
        if self.step in PRUNING_STEPS:
            source = source._replace(shown=f"answer, {self.convention.domains_source}")
        walks_sets = self.step not in ("enforce_node_consistency", *YES_OR_NO)
        return source._replace(checks=self._evidence.checks(criterion), walks_sets=walks_sets)

    def behaviour(self) -> Behaviour:
        """Models take no notes, so a result that depends on the student's order of work seldom
        matches one. Such mistakes are named by the tests in `signs`."""
        answer = self.answer
        result, notes = answer.returned, answer.notes
        if self.step in PRUNING_STEPS:
            domains = sorted((x, sorted(map(repr, each))) for x, each in answer.domains.items())
            is_emptied = self.step in ("ac3", "forward_check") and not all(answer.domains.values())
            flag = answer.flag if "flag" in self.task.points else None
            result = flag, "emptied" if is_emptied else domains
            if "kept" not in self._faults[0].values():
                notes = []
        elif self.step in YES_OR_NO:
            # An object, such as a generator, is true for another reason than any model's.
            result, notes = (answer.flag, answer.flag and isinstance(result[1], dict)), []
        elif self.step == "order_values":
            notes = []  # They are a set's order, which differs between a model and the child.
        return dict.fromkeys(self.task.points, repr((result, notes)))


class StepJudge(Judge[StepConvention]):
    default_scoring = RareFaults()

    def describe(self, case: StepCase) -> dict[str, Any]:
        return {key: value for key, value in case.visible.items() if key != "watch"}

    def tracing_for(self, case: StepCase) -> Traced:
        outlines = {"ac3": "revise", "backtrack": "backtrack"} if case.visible.get("watch") else {}
        return outlines.get(self.convention.settings.step, False)

    def is_constant(self, assessments: Sequence[StepAssessment]) -> bool:
        """A step that prunes must also have left every domain as it was."""
        for each in assessments:
            before = each.case.visible["domains"]
            if any(left != set(before.get(x, ())) for x, left in each.answer.domains.items()):
                return False
        return len({repr(each.answer.returned) for each in assessments}) == 1

    def doubt(self, assessments: Sequence[StepAssessment]) -> Doubt | None:
        """If no single case failed, any lost points came from mixing the two readings."""
        if any(each.failed for each in assessments):
            return None
        return Doubt(
            "right on every case by one reading of the handout, but not always the same one"
        )
