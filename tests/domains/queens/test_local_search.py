import pytest

from grader.contract.scoring import score_task, settled_verdicts
from grader.core.case import Outcome, Run
from tests.support import assignment_of, grade_files, suite_of


@pytest.mark.parametrize(
    ("spoilt", "answer", "score"),
    [((), None, 30), ((0, 7, 14), None, 30), ((0, 1), None, 20), ((0,), list(range(100)), 20)],
)
def test_one_give_up_a_size_is_free_but_no_bad_board(spoilt, answer, score):
    (part,) = suite_of("n-queens-local").tasks
    runs = [
        Run(Outcome.RETURNED, answer if index in spoilt else case.expected.example)
        for index, case in enumerate(part.cases)
    ]
    assert (
        score_task(
            part, settled_verdicts(part.judge, part.judge.assess_all(part.cases, runs))
        ).score
        == score
    )


CLIMBER = """
import random

def clashes(board):
    pairs = [(i, j) for i in range(len(board)) for j in range(i)]
    return sum(abs(board[i] - board[j]) in (0, i - j) for i, j in pairs)

def climb(n):
    board = [random.randrange(n) for _ in range(n)]
    while True:
        moves = (board[:row] + [c] + board[row + 1 :] for row in range(n) for c in range(n))
        if clashes(better := min(moves, key=clashes)) >= clashes(board):
            return board, clashes(board)
        board = better
"""
TASK = """[[tasks]]
name = "climb"
kind = "queens_local"
file = "hw.py"
fixed = false
sizes = [8]
points = { board = 10 }
"""
RATE = "attempts = 60\nsuccess_rate = 0.02"


@pytest.mark.parametrize(
    ("keys", "edit", "score"),
    [
        (RATE, ("", ""), 10),
        (RATE, ("in (0, i - j)", "== 0"), 0),
        (RATE, ("return board, clashes(board)", "return board[: n - clashes(board)]"), 0),
        ("", ("", ""), 0),
    ],
)
def test_a_local_optimum_is_a_failed_attempt_where_a_rate_is_asked_for(keys, edit, score, tmp_path):
    result = grade_files(assignment_of(tmp_path, TASK + keys), {"hw.py": CLIMBER.replace(*edit)})
    assert result.score == score and not (result.staff.faults or result.concerns)
