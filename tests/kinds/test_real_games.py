"""What holds for all three assignments on real games."""

import pytest

from grader.assignment.loading import load_assignment
from grader.feedback.pictures import UNDRAWABLE, picture_html, picture_text
from grader.kinds.judge import Replay
from grader.runner import grade
from grader.suite import Outcome, Run
from tests.support import suite_of

pytestmark = pytest.mark.parametrize("name", ["tic-tac-toe", "cs50-tictactoe", "connect-four"])

ODD = [
    None,
    "<b>",
    float("nan"),
    [],
    [[]],
    [[], []],
    {"repr": "<a huge list>"},
    [[9, 9], {"set": []}],
]


def test_the_starter_is_not_attempted(name):
    result = grade(suite_of(name), load_assignment(name).starter)
    assert {task.state for task in result.tasks} == {"not attempted"}
    assert result.notes == ()


def test_odd_answers_fail_and_can_be_explained(name):
    for part in suite_of(name).tasks:
        judge, case = part.judge, part.cases[0]
        for odd in ODD:
            wrapped = [odd, 0, []], [odd, False, []], [[odd, odd]] * len(case.visible), [odd]
            for answer in (odd, *wrapped):
                run = Run(Outcome.RETURNED, answer)
                marks = judge.verdicts([case], [run])[0].marks
                failed = [criterion for criterion, mark in marks.items() if not mark.passed]
                assert failed or answer is not odd
                judge.behaviour(case, run)
                for criterion in failed:
                    assert judge.finding(case, run, criterion).problem
                    compile(judge.snippet(Replay(case, criterion, run)), "snippet", "exec")
                if picture := judge.picture(case, run):
                    assert UNDRAWABLE not in picture_html(picture) + picture_text(picture)
