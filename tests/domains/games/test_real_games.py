"""What holds for all three assignments on real games."""

import pytest

from grader.assignment.loading import load_assignment
from grader.core.case import Outcome, Run
from grader.core.program import Program
from grader.diagnosis.shrinking import failure_of
from grader.diagnosis.snippets import snippet
from grader.figures.pictures import UNDRAWABLE, picture_html, picture_text
from grader.grading.runner import grade
from grader.sandbox.messages import Loaded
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


# Where each convention carries the student's own answer in what the child sends.
WRAPPED = {
    "TicTacToeConvention": lambda odd, case: [odd, odd],
    "Cs50Search": lambda odd, case: [odd, False, []],
    "Cs50Rule": lambda odd, case: [[odd, False]] * len(case.visible),
    "EvaluationConvention": lambda odd, case: [odd] * len(case.visible["positions"]),
}


def test_odd_answers_fail_and_can_be_explained(name):
    for part in [each for each in suite_of(name).tasks if each.task.name != "matches"]:
        judge, case = part.judge, part.cases[0]
        wrap, program = WRAPPED[type(judge.convention).__name__], Program({part.task.file: b""})
        for answer in (*ODD, *(wrap(odd, case) for odd in ODD)):
            assessment = judge.assess(case, Run(Outcome.RETURNED, answer))
            assert assessment.failed, (part.task.name, answer)
            for criterion in assessment.failed:
                assert assessment.finding(criterion).problem
                script = snippet(failure_of(assessment, criterion), [], program, Loaded())
                compile(script, "snippet", "exec")
            if picture := assessment.picture():
                assert UNDRAWABLE not in picture_html(picture) + picture_text(picture)
