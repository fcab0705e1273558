"""A fault is paid for once, in the function that has it."""

from collections import Counter
from functools import partial

import pytest

from grader.grading.runner import grade
from grader.sandbox.session import Session
from tests.domains.games.games import edited_suite, sample
from tests.support import grade_source, score_source, task_of

NAME = "cs50-tictactoe"
# Right in every function, and quick.
right = partial(
    sample, NAME, "hye-jin", ("value >= best", "value > best"), ("value <= best", "value < best")
)
NO_DIAGONAL = ("if board[0][2] == board[1][1] == board[2][0] != EMPTY:", "if False:")
WRONG_TURN = ("crosses == noughts", "crosses > noughts")
IN_PLACE = ("[row[:] for row in board]", "board")
SHORT = ("if terminal(board):", "if terminal(board) or None not in board[1]:")


def losing(source):
    result = score_source(source, NAME)
    assert (result.status, result.staff.faults) == ("graded", ())
    return {task.name for task in result.tasks if not task.passed}


@pytest.mark.parametrize(
    ("source", "faulty"),
    [
        (right(NO_DIAGONAL), {"winner"}),
        (
            right(WRONG_TURN, IN_PLACE, ("X: 1, O: -1", "X: -1, O: 1")),
            {"player", "result", "utility"},
        ),
        (right() + "def actions(board): return {cell for cell in oops}", {"actions"}),
        (right() + "def terminal(board): raise NotImplementedError", {"terminal"}),
        (right() + "del winner", {"winner"}),
        (right(NO_DIAGONAL).replace("winner", "Winner"), {"winner"}),
        (
            right(NO_DIAGONAL).replace("winner(board) is", "won(board) is") + "won = winner",
            {"winner"},
        ),
    ],
    ids=["one", "three", "a crash", "a stub", "absent", "respelled", "an alias"],
)
@pytest.mark.slow
def test_only_the_faulty_functions_lose_points(source, faulty):
    assert losing(source) == faulty


@pytest.mark.slow
def test_a_smaller_fault_never_costs_more_than_a_larger_one():
    lines = "[*board, *zip(*board), sum(board, [])[::4], sum(board, [])[2:7:2]]"
    scores = [
        score_source(
            right()
            + f"""
def winner(board):
    for at, (a, b, c) in enumerate({lines}):
        if a == b == c and (a or at in {empty_line_counts}): return a
""",
            NAME,
        ).score
        for empty_line_counts in (range(3, 6), range(8))
    ]
    assert 100 > scores[0] >= scores[1] >= 88


@pytest.mark.slow
def test_a_function_with_a_fault_of_its_own_pays_for_that_alone():
    alone, both = (grade_source(right(*each), NAME) for each in ([SHORT], [SHORT, NO_DIAGONAL]))
    task = task_of(both, "minimax")
    assert task.score == task_of(alone, "minimax").score < 40
    assert task.counterexample == task_of(alone, "minimax").counterexample
    assert "a right `winner` in place of yours" in task.finding.evidence[-1]
    assert any("`utility` was graded with a right `winner`" in note.text for note in both.notes)


def test_a_fault_that_only_a_right_helper_uncovers_is_not_excused():
    # On one opening it is right only by way of the faulty `winner`, which costs it other boards.
    relies = """
best = minimax
def minimax(board):
    if sum(board, []).count(None) == 8 and board[1][1] and winner(DIAGONAL): return (0, 1)
    return best(board)
DIAGONAL = [["O", None, "X"], ["O", "X", None], ["X", None, None]]
"""
    assert losing(right(NO_DIAGONAL) + relies) == {"winner", "minimax"}


def test_a_private_copy_of_a_fault_is_not_excused():
    own = "def winner" + right(NO_DIAGONAL).partition("def winner")[2].partition("def terminal")[0]
    source = right(NO_DIAGONAL).replace("winner", "won") + own
    assert losing(source) == {"winner", "terminal", "utility"}


@pytest.mark.slow
def test_functions_that_call_each_other_cannot_excuse_each_other():
    both = "def winner(b): return MARKS[utility(b)]\ndef utility(b): return PAYOFFS[winner(b)]\n"
    tables = "MARKS, PAYOFFS = {1: 'X', -1: 'O', 0: None}, {'X': 1, 'O': -1, None: 0}\n"
    tables += "import sys\nsys.setrecursionlimit(100)\n"  # Or each call takes a thousand more.
    assert score_source(tables + both, NAME).score == 12
    assert score_source(tables + both.replace("return PAYOFFS[winner(b)]", "pass"), NAME).score == 0


def test_a_caller_keeps_the_kind_of_collection_that_it_expects():
    as_a_list = """
listed = actions
def actions(board): return sorted(listed(board))
best = minimax
def minimax(board): return None if terminal(board) else actions(board)[0] and best(board)
"""
    assert losing(right(NO_DIAGONAL) + as_a_list) == {"winner", "actions"}


def test_without_the_key_each_function_answers_for_itself(tmp_path):
    suite = edited_suite(tmp_path, NAME, "follow_through = true", "")
    result = grade(suite, {"tictactoe.py": right(NO_DIAGONAL).encode()}, explain=False)
    assert [task.name for task in result.tasks if task.passed][-1] == "result"


def test_a_search_is_not_finished_with_rules_that_have_spoilt_its_first_cases(monkeypatch):
    runs, run = Counter(), Session.run

    def counting(session, cases, **options):
        task, stand_ins = session._loaded
        runs[task.name, bool(stand_ins)] += len(cases)
        return run(session, cases, **options)

    monkeypatch.setattr(Session, "run", counting)
    assert losing(right(WRONG_TURN)) == {"player"}
    assert 0 < runs["minimax", False] < runs["minimax", True] / 5


def test_a_search_that_only_a_stand_in_spoils_keeps_its_points():
    # It makes up for the faulty `utility`, though not on finished boards.
    inverse = ("X: 1, O: -1", "X: -1, O: 1")
    allows_for_it = """
def minimax(board):
    is_inverse = utility([[X] * 3, [O, O, None], [None] * 3]) < 0
    if terminal(board):
        return (0, 0) if is_inverse else None
    return sound_minimax(board) if is_inverse else min(actions(board))
"""
    sound = right().replace("utility", "worth").replace("def minimax", "def sound_minimax")
    task = task_of(score_source(right(inverse) + sound + allows_for_it, NAME), "minimax")
    assert task.criteria["move"].score == 36
    assert task.criteria["finished"].score == 0


def test_a_search_that_cannot_call_a_stand_in_keeps_what_it_earns_alone(tmp_path):
    limits = "cpu_seconds = 40.0, cpu_seconds_after_timeout = 5.0"
    suite = edited_suite(tmp_path, NAME, limits, "cpu_seconds = 1, cpu_seconds_after_timeout = 1")
    # A stand-in has another name. The search hangs on finished boards, which come early.
    ending = """
def minimax(board):
    assert winner.__name__ == "winner"
    for _ in range(10**9 if sound_terminal(board) else 0): pass
    return sound_minimax(board)
"""
    sound = right().replace("winner", "won").replace("minimax", "sound_minimax")
    sound = sound.replace("terminal", "sound_terminal") + "terminal = sound_terminal\n"
    faulty = "def winner(board): return X\n"
    result = grade(suite, {"tictactoe.py": (sound + faulty + ending).encode()}, explain=False)
    assert task_of(result, "minimax").criteria["move"].score == 36
