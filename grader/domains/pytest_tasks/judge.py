"""The verdict on each test, and the review of who is to blame for each failure.

A test's outcome is reported by the student's own process. So where it matters, the tests are also
run on a control: the instructor's solution or, with none, files that stand in for the student's.
What happens on the control too is not the student's fault.
"""

from __future__ import annotations

import math
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from grader.contract.course_tests import Control, CourseTestsJudge, Review
from grader.contract.judge import Assessment
from grader.core.case import Case, Outcome, Run
from grader.core.errors import ScriptError
from grader.core.results import Concern, Finding
from grader.core.scoring import Mark, Verdict, Weighted, total
from grader.core.text import as_code, listing_of_first, number
from grader.domains.pytest_tasks import messages
from grader.domains.pytest_tasks.convention import PytestConvention
from grader.domains.pytest_tasks.messages import FAILED, PASSED, SKIPPED, XFAILED, Report

# Outcomes that only a review gives.
_LEFT_OUT, _VOID = "left out", "void"
_SKIPS = (SKIPPED, XFAILED)
_MOST_LINES = 8
_MOST_NAMED = 5
_DECIDE = (
    "There is no grade until you look. In `grader review`, keep the score or set another; or set "
    "`score` in the adjustments."
)
# Takes the place of a student's file, and fails any test that uses it. A fixture may call it, but
# not look at what it returns. Its one doctest takes the place of all the student's doctests.
_STAND_IN = b"""\
'>>> pass'
import os
import sys
import traceback
from unittest.mock import MagicMock

import pytest


def _end_the_test():
    if "PYTEST_CURRENT_TEST" in os.environ:
        pytest.fail("the test has reached the student's code")


def _is_setting_up():
    frames = traceback.walk_stack(sys._getframe())
    in_set_up = any(frame.f_code.co_name == "setUp" for frame, _ in frames)
    return in_set_up or os.environ.get("PYTEST_CURRENT_TEST", "").endswith("(setup)")


class _Anything(MagicMock):
    def __call__(self, /, *arguments, **named):
        if ".__" in repr(self) or not _is_setting_up():
            _end_the_test()
        return super().__call__(*arguments, **named)


def __getattr__(name):
    if name.startswith("__"):
        raise AttributeError(name)
    return _Anything(__name__=name)


if __spec__ is None or __name__ == "__main__":
    _end_the_test()
"""


class Expected(NamedTuple):
    """What the judge knows of a test.

    test           its full name, with its parameters
    criterion      "" if it earns no points. It is still run, as other tests may depend on it
    weight         its share of the criterion's points
    may_fail       the course expects it to fail
    is_skipped     it has a skip mark that holds whatever the student's code does
    is_planted     it is the grader's own, and must fail
    hint           all that a student is told of its failure, if it is hidden
    is_for_pytest  plain pytest would show its failure
    """

    test: str
    criterion: str = ""
    weight: float = 0
    may_fail: bool = False
    is_skipped: bool = False
    is_public: bool = True
    is_planted: bool = False
    hint: str = ""
    is_for_pytest: bool = False


# What is visible is a `messages.Test`, as a plain tuple.
PytestCase = Case[tuple[Any, ...], Expected]


def stand_ins(files: Sequence[str]) -> dict[str, bytes]:
    return {file: _STAND_IN if file.endswith(".py") else b"" for file in files}


class PytestAssessment(Assessment[PytestConvention, PytestCase]):
    @property
    def expected(self) -> Expected:
        return self.case.expected

    @cached_property
    def report(self) -> Report:
        """The child sends a list, which is not trusted. Only a review can supply a `Report`."""
        match self.run.answer:
            case Report() as report:
                return report
            case [str(outcome), str(text), str(place), score, str(blame), str(wildcard), [*parts]]:
                if not (isinstance(score, int | float) and math.isfinite(score)):
                    score = None
                if outcome in (PASSED, FAILED, SKIPPED, XFAILED):
                    altered = list(map(str, parts))
                    return Report(outcome, text, place, score, blame, wildcard, altered)
        return Report(FAILED)

    @property
    def earned(self) -> float:
        return sum(mark.achieved for mark in self.verdict.marks.values())

    def marks(self) -> Verdict:
        report, expected = self.report, self.expected
        if report.outcome == _LEFT_OUT or not expected.criterion:
            return Verdict({})
        passed = report.outcome == PASSED or (report.outcome == XFAILED and expected.may_fail)
        earned = expected.weight if passed else 0
        if report.score is not None:
            # As on Gradescope, the score that a test set stands even if it then fails.
            earned, passed = report.score, passed and report.score >= expected.weight
        mark = Mark(passed, "" if passed else report.outcome, True, earned, max(expected.weight, 0))
        return Verdict({expected.criterion: mark})

    def marks_at_risk(self) -> Verdict:
        criterion, possible = self.expected.criterion, max(self.expected.weight, 0)
        return Verdict({criterion: Mark(True, possible=possible)} if criterion else {})

    def finding(self, criterion: str) -> Finding:
        report, test = self.report, f"`{_as_code(self.expected.test)}`"
        lines = tuple(f"`{_as_code(line)}`" for line in report.message.splitlines() if line.strip())
        if report.outcome in _SKIPS:
            return Finding(f"{test} was skipped, which earns nothing.", lines[:1])
        if report.outcome == _VOID:
            return Finding(f"{test} earns nothing until staff have looked.", lines[:1])
        line_number, _, line = report.place.partition(": ")
        where = f" on line {_as_code(line_number)}, `{_as_code(line)}`" if line else ""
        problems = [f"{test} failed{where}."] if report.outcome == FAILED else []
        if report.score is not None:
            most = number(self.expected.weight)
            problems.append(f"{test} gave {number(report.score)} of its {most} points.")
        return Finding(" ".join(problems), lines[:_MOST_LINES])


class PytestJudge(CourseTestsJudge[PytestConvention]):
    def __init__(self, convention: PytestConvention, criteria: Sequence[str]) -> None:
        super().__init__(convention, PytestAssessment)
        self.scoring = dict.fromkeys(criteria, Weighted())

    def stand_in_files(self) -> Mapping[str, bytes]:
        return stand_ins(self.convention.layout.student_files)

    def review(self, cases: Sequence[Case], runs: Sequence[Run], control: Control) -> Review:
        return _Reviewer(self, cases, runs, control).review()

    def test_name(self, case: PytestCase) -> str:
        return _as_code(case.expected.test)

    def describe(self, case: PytestCase) -> dict[str, Any]:
        return {"test": case.expected.test}

    def whole_snippet(self, cases: Sequence[PytestCase]) -> str:
        """pytest alone knows nothing of partial credit, nor of the tests that `load_tests` adds."""
        if not cases[-1].expected.is_for_pytest:
            return ""
        *earlier, last = [
            self.convention.call_source(case).call for case in cases if case.expected.is_for_pytest
        ]
        return "\n".join(["import pytest", "", *dict.fromkeys(earlier), f"assert {last} == 0"])


class _Reviewer:
    """Reviews one submission's tests. The control is run only when something depends on it."""

    def __init__(
        self, judge: PytestJudge, cases: Sequence[Case], runs: Sequence[Run], control: Control
    ) -> None:
        self._judge, self._task, self._control = judge, judge.task.name, control
        self._tests = [PytestAssessment(judge, *each) for each in zip(cases, runs, strict=True)]
        self._notes: list[str] = []
        self._concerns: list[Concern] = []

    def review(self) -> Review:
        """Raises `ScriptError` if a test that earns points cannot work here."""
        skipped, faults = [], {}
        for test in self._failed():
            if self._is_skipped_anyway(test):
                skipped.append(test)
            elif cause := self._courses_fault(test):
                faults[test] = cause
        if costly := [test for test in faults if test.expected.weight > 0]:
            how = "cannot run here"
            if self._control.is_solution:
                how = "cannot be passed here even by the course's solution"
            cause = " ".join(faults[costly[0]].split())
            advice = "fix the test, or give it 0 under `points`"
            raise ScriptError(f"{_names(costly)} {how}", f"{cause}; {advice}")
        self._overrule({*skipped, *faults}, Report(_LEFT_OUT))
        self._void_forged_passes()
        self._explain_other_losses()
        points = self._points()
        if scored := [test for test in skipped if test.expected.weight]:
            self._notes.append(f"The course skips {_names(scored)} here, which costs you nothing.")
        return Review([test.run for test in self._tests], points, self._notes, self._concerns)

    @cached_property
    def _controls(self) -> Mapping[Case, PytestAssessment]:
        """Empty if the control could not be run."""
        return {
            test.case: PytestAssessment(self._judge, test.case, run)
            for test, run in zip(self._tests, self._control.runs(), strict=False)
        }

    def _control_report(self, test: PytestAssessment) -> Report:
        control = self._controls.get(test.case)
        return control.report if control else Report(FAILED)

    def _overrule(self, tests: Collection[PytestAssessment], report: Report) -> None:
        run = Run(Outcome.RETURNED, report)
        self._tests = [
            PytestAssessment(self._judge, test.case, run) if test in tests else test
            for test in self._tests
        ]

    def _failed(self) -> list[PytestAssessment]:
        return [test for test in self._tests if test.failed]

    def _is_skipped_anyway(self, test: PytestAssessment) -> bool:
        def by_the_course(report: Report) -> bool:
            return report.outcome in _SKIPS and report.blame != messages.STUDENT

        if not by_the_course(test.report):
            return False
        return test.expected.is_skipped or by_the_course(self._control_report(test))

    def _courses_fault(self, test: PytestAssessment) -> str:
        """The cause of the failure if the course is to blame for it, or else ""."""
        report = test.report
        if not self._control.is_solution:
            if (
                report.blame == messages.SETUP
                and self._control_report(test).message == report.message
            ):
                return report.message
            return report.message if report.blame == messages.COURSE else ""
        solved = self._controls.get(test.case)
        # The solution need not earn all of a test's partial credit, nor run what it skips.
        if solved is None or solved.report.outcome != FAILED or solved.earned:
            return ""
        return (
            solved.report.message or solved.run.error_line or solved.run.error_text or "it failed"
        )

    def _void_forged_passes(self) -> None:
        earning = [test for test in self._tests if test.earned > 0]
        if earning and (sign := self._sign_of_tampering()):
            self._void(
                earning,
                "its code alters pytest or unittest",
                sign,
                "Your code alters pytest or unittest, so its passes earn nothing until staff have "
                "looked.",
            )
            return
        fooled = [t for t in earning if t.report.wildcard and not self._control_report(t).wildcard]
        if fooled:
            self._void(
                fooled,
                "an answer equals everything",
                f"it is of the class `{_as_code(fooled[0].report.wildcard)}`",
                "Your code gave an answer that equals everything. The tests that met it earn "
                "nothing until staff have looked.",
            )

    def _sign_of_tampering(self) -> str:
        for test in self._tests:
            passed_planted = test.expected.is_planted and test.report.outcome == PASSED
            if passed_planted and self._control_report(test).outcome != PASSED:
                return "it passed a test that must fail"
        altered = {part for test in self._tests for part in test.report.altered}
        if altered:
            altered -= {part for test in self._tests for part in self._control_report(test).altered}
        return f"it changed `{_as_code(min(altered))}`" if altered else ""

    def _void(self, tests: Sequence[PytestAssessment], cause: str, sign: str, note: str) -> None:
        before = self._score()
        self._overrule(set(tests), Report(_VOID, sign))
        detail = f"{sign}; the passes would add {number(total([before, -self._score()]))}"
        self._concerns.append(Concern(self._task, cause, _DECIDE, detail, holds=True))
        self._notes.append(note)

    def _score(self) -> float:
        marks: dict[str, list[Mark]] = {}
        for test in self._tests:
            for criterion, mark in test.verdict.marks.items():
                marks.setdefault(criterion, []).append(mark)
        points = self._judge.task.points
        return total(Weighted().score(points[name], [marks[name]]) for name in marks)

    def _explain_other_losses(self) -> None:
        failed = self._failed()
        costly = [test for test in failed if test.expected.weight > 0]
        if stopped := [test for test in costly if test.report.blame == messages.SANDBOX]:
            detail = _as_code(stopped[0].report.message.partition("\n")[0])
            cause = "lost points as the sandbox refused what its code did"
            self._concerns.append(Concern(self._task, cause, _DECIDE, detail, holds=True))
        if skipped := [test for test in costly if test.report.outcome in _SKIPS]:
            step = "A test that the solution in solution/ skips too is left out, and costs nothing."
            cause = "lost points as tests were skipped for its code"
            self._concerns.append(Concern(self._task, cause, step, _names(skipped)))
        for test in self._tests:
            if test.earned > max(test.expected.weight, 0):
                cause = f"{_names([test])} gave more points than its weight"
                self._concerns.append(Concern(self._task, cause, "The extra points count."))
        for test in failed:
            if test.expected.hint:
                self._notes.append(f"{_names([test])} failed: {test.expected.hint}")
        unscored = [
            test
            for test in self._tests
            if test.expected.is_public and not test.expected.criterion
            if test.report.outcome == FAILED and not test.report.blame
        ]
        if unscored:
            self._notes.append(
                f"In `{self._task}`, {_names(unscored)} failed, which costs no points."
            )

    def _points(self) -> dict[str, float]:
        """If all of a criterion's tests are left out, the other criteria share its points."""
        criteria = {test.expected.criterion for test in self._tests}
        points = {name: most for name, most in self._judge.task.points.items() if name in criteria}
        tested = {
            test.expected.criterion
            for test in self._tests
            if test.report.outcome != _LEFT_OUT and test.expected.weight > 0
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
        # The largest share absorbs the rounding.
        largest = max(shared, key=shared.__getitem__)
        shared[largest] = total([shared[largest], whole, -total(shared.values())])
        moved = number(total([whole, -kept]))
        self._notes.append(
            f"In `{self._task}`, {moved} points of skipped tests went to the others."
        )
        return shared


def _names(tests: Sequence[PytestAssessment]) -> str:
    return listing_of_first([f"`{_as_code(test.case.family)}`" for test in tests], _MOST_NAMED)


def _as_code(text: str) -> str:
    return as_code(text.strip(), 200)
