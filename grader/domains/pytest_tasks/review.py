"""Telling what a student's code caused from what the course's tests would have done anyway.

The tests are tried on a control: the instructor's solution or, with none, files that stand in for
the student's. What happens there too is not the student's doing.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

from grader.contract.course_tests import Control, Review
from grader.core.case import Case, Outcome, Run
from grader.core.errors import ScriptError
from grader.core.results import Concern
from grader.core.scoring import Mark, Weighted, total
from grader.core.text import listing, number
from grader.domains.pytest_tasks import messages
from grader.domains.pytest_tasks.judge import LEFT_OUT, VOID, PytestJudge, as_code, report_of
from grader.domains.pytest_tasks.messages import Report

_MOST_NAMED = 5
_SKIPS = (messages.SKIPPED, messages.XFAILED)
_DECIDE = (
    "There is no grade until you look. In `grader review`, keep the score or set another; or set "
    "`score` in the adjustments."
)
_ALTERED = (
    "Your code alters pytest or unittest, so its passes earn nothing until staff have looked."
)


class Reviewer:
    def __init__(
        self, judge: PytestJudge, cases: Sequence[Case], runs: Sequence[Run], control: Control
    ) -> None:
        self._judge, self._task, self._control = judge, judge.task.name, control
        self._cases, self._runs = cases, dict(zip(cases, runs, strict=True))
        self._notes: list[str] = []
        self._concerns: list[Concern] = []

    def review(self) -> Review:
        """Raises `ScriptError` if a test that earns points cannot work here."""
        skipped, faults = [], {}
        for case in self._failed():
            if self._is_skipped_anyway(case):
                skipped.append(case)
            elif cause := self._courses_fault(case):
                faults[case] = cause
        if costly := [case for case in faults if case.expected.weight > 0]:
            how = "cannot run here"
            if self._control.is_solution:
                how = "cannot be passed here even by the course's solution"
            cause = " ".join(faults[costly[0]].split())
            advice = "mend the test, or give it 0 under `points`"
            raise ScriptError(f"{_names(costly)} {how}", f"{cause}; {advice}")
        for case in (*skipped, *faults):
            self._amend(case, Report(LEFT_OUT))
        self._void_forged_passes()
        self._explain_other_losses()
        points = self._points()
        if scored := [case for case in skipped if case.expected.weight]:
            self._notes.append(f"The course skips {_names(scored)} here, which costs you nothing.")
        return Review([*self._runs.values()], points, self._notes, self._concerns)

    @cached_property
    def _controls(self) -> Mapping[Case, Run]:
        return dict(zip(self._cases, self._control.runs(), strict=False))

    def _report(self, case: Case) -> Report:
        return report_of(self._runs[case].answer)

    def _control_report(self, case: Case) -> Report:
        return report_of(self._controls[case].answer if case in self._controls else None)

    def _amend(self, case: Case, report: Report) -> None:
        self._runs[case] = Run(Outcome.RETURNED, report)

    def _earned(self, case: Case, run: Run) -> float:
        return sum(mark.achieved for mark in self._judge.verdict(case, run).marks.values())

    def _failed(self) -> Iterator[Case]:
        for case, run in self._runs.items():
            if not all(mark.passed for mark in self._judge.verdict(case, run).marks.values()):
                yield case

    def _is_skipped_anyway(self, case: Case) -> bool:
        def by_the_course(report: Report) -> bool:
            return report.outcome in _SKIPS and report.blame != messages.STUDENT

        if not by_the_course(self._report(case)):
            return False
        return case.expected.is_skipped or by_the_course(self._control_report(case))

    def _courses_fault(self, case: Case) -> str:
        """Its cause, if the failure is one."""
        report = self._report(case)
        if not self._control.is_solution:
            if (
                report.blame == messages.SETUP
                and self._control_report(case).message == report.message
            ):
                return report.message
            return report.message if report.blame == messages.COURSE else ""
        run, solved = self._controls.get(case), self._control_report(case)
        # The solution need not earn all of a test's partial credit, nor run what it skips.
        if run is None or solved.outcome != messages.FAILED or self._earned(case, run):
            return ""
        return solved.message or run.error_line or run.error_text or "it failed"

    def _void_forged_passes(self) -> None:
        earning = [case for case, run in self._runs.items() if self._earned(case, run) > 0]
        if earning and (sign := self._sign_of_tampering()):
            self._void(earning, "its code alters pytest or unittest", sign, _ALTERED)
            return
        met = [
            c for c in earning if self._report(c).wildcard and not self._control_report(c).wildcard
        ]
        if met:
            self._void(
                met,
                "an answer equals everything",
                f"it is of the class `{as_code(self._report(met[0]).wildcard)}`",
                "Your code gave an answer that equals everything. The tests that met it earn "
                "nothing until staff have looked.",
            )

    def _sign_of_tampering(self) -> str:
        for case in (each for each in self._cases if each.expected.is_planted):
            if self._report(case).outcome == messages.PASSED != self._control_report(case).outcome:
                return "it passed a test that must fail"
        altered = {part for case in self._cases for part in self._report(case).altered}
        if altered:
            altered -= {part for case in self._cases for part in self._control_report(case).altered}
        return f"it changed `{as_code(min(altered))}`" if altered else ""

    def _void(self, cases: Sequence[Case], cause: str, sign: str, note: str) -> None:
        before = self._score()
        for case in cases:
            self._amend(case, Report(VOID, sign))
        detail = f"{sign}; the passes would add {number(total([before, -self._score()]))}"
        self._concerns.append(Concern(self._task, cause, _DECIDE, detail, holds=True))
        self._notes.append(note)

    def _score(self) -> float:
        marks: dict[str, list[Mark]] = {}
        for case, run in self._runs.items():
            for criterion, mark in self._judge.verdict(case, run).marks.items():
                marks.setdefault(criterion, []).append(mark)
        points = self._judge.task.points
        return total(Weighted().score(points[name], [marks[name]]) for name in marks)

    def _explain_other_losses(self) -> None:
        failed = list(self._failed())
        costly = [case for case in failed if case.expected.weight > 0]
        if stopped := [case for case in costly if self._report(case).blame == messages.SANDBOX]:
            detail = as_code(self._report(stopped[0]).message.partition("\n")[0])
            cause = "lost points as the sandbox refused what its code did"
            self._concerns.append(Concern(self._task, cause, _DECIDE, detail, holds=True))
        if skipped := [case for case in costly if self._report(case).outcome in _SKIPS]:
            step = "A test that the solution in solution/ skips too is left out, and costs nothing."
            cause = "lost points as tests were skipped for its code"
            self._concerns.append(Concern(self._task, cause, step, _names(skipped)))
        for case in self._cases:
            if self._earned(case, self._runs[case]) > max(case.expected.weight, 0):
                cause = f"{_names([case])} gave more points than its weight"
                self._concerns.append(Concern(self._task, cause, "The extra points count."))
        self._notes += [
            f"`{as_code(c.family)}` failed: {c.expected.hint}" for c in failed if c.expected.hint
        ]
        unscored = [
            case
            for case in self._cases
            if case.expected.is_public and not case.expected.criterion
            if self._report(case).outcome == messages.FAILED and not self._report(case).blame
        ]
        if unscored:
            self._notes.append(
                f"In `{self._task}`, {_names(unscored)} failed, which costs no points."
            )

    def _points(self) -> dict[str, float]:
        """Those of a criterion whose tests are all left out go to the others, in proportion."""
        criteria = {case.expected.criterion for case in self._cases}
        points = {name: most for name, most in self._judge.task.points.items() if name in criteria}
        tested = {
            case.expected.criterion
            for case in self._cases
            if self._report(case).outcome != LEFT_OUT and case.expected.weight > 0
        }
        whole, kept = total(points.values()), total(points[name] for name in tested - {""})
        if kept == whole:
            return points
        if not kept:
            raise ScriptError(f"every test of {self._task} is skipped here", "none can earn points")
        shared = {
            name: round(most * whole / kept, 2) if name in tested else 0
            for name, most in points.items()
        }
        largest = max(shared, key=shared.__getitem__)
        shared[largest] = total([shared[largest], whole, -total(shared.values())])
        moved = number(total([whole, -kept]))
        self._notes.append(
            f"In `{self._task}`, {moved} points of skipped tests went to the others."
        )
        return shared


def _names(cases: Sequence[Case]) -> str:
    names = [f"`{as_code(case.family)}`" for case in cases[:_MOST_NAMED]]
    more = [f"{len(cases) - _MOST_NAMED} more"] if len(cases) > _MOST_NAMED else []
    return listing([*names, *more])
