"""The verdict on a test, which is the word of the student's own process."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from grader.contract.course_tests import Control, CourseTestsJudge, Review
from grader.contract.old_judge import Judge
from grader.core.case import Case, Run, Trace
from grader.core.results import Finding
from grader.core.scoring import Mark, Verdict, Weighted
from grader.core.text import clip, number, printable
from grader.domains.pytest_tasks.convention import PytestConvention
from grader.domains.pytest_tasks.messages import FAILED, PASSED, SKIPPED, XFAILED, Report

# Outcomes that only a review gives.
LEFT_OUT, VOID = "left out", "void"

_MOST_LINES = 8
# A file of the student's that does nothing, and ends any test that comes to use it. A fixture
# may call it, but not look at what it returns. Its doctest stands for all of theirs.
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
    """
    test       its full name, with its parameters
    criterion  "" for one that earns no points, and is run as others may depend on it
    weight     its share of the criterion's points
    may_fail   the course expects it to
    is_skipped  by a mark that holds whatever the student's code does
    is_planted  it is the grader's own, and must fail
    hint       all that a student is told of its failure, if it is hidden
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


def stand_ins(files: Sequence[str]) -> dict[str, bytes]:
    return {file: _STAND_IN if file.endswith(".py") else b"" for file in files}


def report_of(answer: Any) -> Report:
    """Whatever the child sent. A `Report` itself can only be a review's."""
    match answer:
        case Report():
            return answer
        case [str(outcome), str(message), str(place), score, str(blame), str(wildcard), [*altered]]:
            is_score = isinstance(score, int | float) and math.isfinite(score)
            if outcome in (PASSED, FAILED, SKIPPED, XFAILED):
                parts = [*map(str, altered)]
                score = score if is_score else None
                return Report(outcome, message, place, score, blame, wildcard, parts)
    return Report(FAILED)


def as_code(text: str) -> str:
    return clip(printable(text.strip().replace("`", "'")), 200)


class PytestJudge(Judge[PytestConvention], CourseTestsJudge[PytestConvention]):
    def __init__(self, convention: PytestConvention, criteria: Sequence[str]) -> None:
        super().__init__(convention)
        self.scoring = dict.fromkeys(criteria, Weighted())

    def marks(self, case: Case, answer: Any, trace: Trace) -> Verdict:
        report, expected = report_of(answer), case.expected
        if report.outcome == LEFT_OUT or not expected.criterion:
            return Verdict({})
        passed = report.outcome == PASSED or (report.outcome == XFAILED and expected.may_fail)
        earned, possible = expected.weight if passed else 0, max(expected.weight, 0)
        if report.score is not None:
            # As on Gradescope, the score that a test set stands even if it then fails.
            earned, passed = report.score, passed and report.score >= expected.weight
        mark = Mark(passed, "" if passed else report.outcome, True, earned, possible)
        return Verdict({expected.criterion: mark})

    def stakes(self, case: Case, run: Run) -> Verdict:
        criterion, possible = case.expected.criterion, max(case.expected.weight, 0)
        return Verdict({criterion: Mark(True, possible=possible)} if criterion else {})

    def stand_in_files(self) -> Mapping[str, bytes]:
        return stand_ins(self.convention.layout.student_files)

    def review(self, cases: Sequence[Case], runs: Sequence[Run], control: Control) -> Review:
        from grader.domains.pytest_tasks.review import Reviewer

        return Reviewer(self, cases, runs, control).review()

    def test_name(self, case: Case) -> str:
        return as_code(case.expected.test)

    def describe(self, case: Case) -> dict[str, Any]:
        return {"test": case.expected.test}

    def finding(self, case: Case, run: Run, criterion: str) -> Finding:
        report, test = report_of(run.answer), f"`{self.test_name(case)}`"
        lines = [f"`{as_code(line)}`" for line in report.message.splitlines() if line.strip()]
        if report.outcome in (SKIPPED, XFAILED):
            return Finding(f"{test} was skipped, which earns nothing.", (*lines[:1],))
        if report.outcome == VOID:
            return Finding(f"{test} earns nothing until staff have looked.", (*lines[:1],))
        line_number, _, line = report.place.partition(": ")
        where = f" on line {as_code(line_number)}, `{as_code(line)}`" if line else ""
        problems = [f"{test} failed{where}."] if report.outcome == FAILED else []
        if report.score is not None:
            most = number(case.expected.weight)
            problems.append(f"{test} gave {number(report.score)} of its {most} points.")
        return Finding(" ".join(problems), (*lines[:_MOST_LINES],))

    def whole_snippet(self, cases: Sequence[Case]) -> str:
        """pytest alone knows nothing of partial credit, nor of the tests that `load_tests` adds."""
        if not cases[-1].expected.is_for_pytest:
            return ""
        calls = [
            self.convention.call_source(case).call for case in cases if case.expected.is_for_pytest
        ]
        return "\n".join(
            ["import pytest", "", *dict.fromkeys(calls[:-1]), f"assert {calls[-1]} == 0"]
        )
