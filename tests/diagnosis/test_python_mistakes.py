"""Mistakes in Python itself, which any task can have."""

import pytest

from tests.support import RIGHT_SEARCH, grade_source, task_of

LOOP = "for move in game.actions(state):"
REMEMBERS = """
def minimax(game, state, seen={default}):
    table = {table}
    if "answer" not in table:
        table["answer"] = search(game, state, math.inf, -math.inf, math.inf, False)
    return table["answer"]
"""


def minimax_with(old, new):
    assert old in RIGHT_SEARCH
    return task_of(grade_source(RIGHT_SEARCH.replace(old, new, 1)), "minimax")


@pytest.mark.parametrize(
    ("old", "new", "name", "said"),
    [
        (LOOP, "for move in {m: 0 for m in game.actions(state)}.iterkeys():", "python-2", "`keys`"),
        ("else math.inf)", "else __import__('sys').maxint)", "python-2", "`math.inf`"),
        (LOOP, "for move in map(str, game.actions(state))[:]:", "not-a-list", "`list(...)`"),
        ("def minimax(game, state)", "def minimax(state)", "wrong-signature", "the handout"),
        ("math.inf, False)", "math.inf)", "wrong-signature", "Your code calls `search`"),
        ("    return best, best_move", "    best, best_move", "missing-return", "`search`"),
        ("    return search(game", "    search(game", "missing-return", "`minimax`"),
    ],
)
def test_a_slip_is_named_from_its_exception(old, new, name, said):
    task = minimax_with(old, new)
    assert task.diagnosis == name
    assert said in task.lesson.explanation + task.lesson.hint


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (LOOP, "for move in game.actions(state).keys():"),
        (LOOP, "for move in moves:"),
        ("best, best_move = value, move", "best, best_move = value + None, move"),
    ],
)
def test_another_exception_gets_no_name(old, new):
    task = minimax_with(old, new)
    assert (task.diagnosis, bool(task.finding.error)) == (None, True)


@pytest.mark.parametrize(
    ("default", "table", "place"),
    [("{}", "seen", "default argument `seen`"), ("None", "memo", "global variable `memo`")],
)
def test_what_outlives_a_call_is_named(default, table, place):
    source = RIGHT_SEARCH + "memo = {}" + REMEMBERS.format(default=default, table=table)
    task = task_of(grade_source(source), "minimax")
    assert task.diagnosis == "state-leaks-between-calls"
    assert place in task.lesson.explanation


@pytest.mark.parametrize(
    ("answer", "name", "shown"),
    [
        ("value, move, 0", "wrong-return-shape", "(1, 'A-B', 0)"),
        ("value, move and game.result(state, move)", "state-for-move", "(1, <state B "),
        ("0, None", None, "the value 0"),
    ],
)
def test_an_answer_is_shown_as_it_was(answer, name, shown):
    wrapper = (
        f"def minimax(game, state):\n    value, move = alphabeta(game, state)\n    return {answer}"
    )
    task = task_of(grade_source(RIGHT_SEARCH + wrapper), "minimax")
    assert task.diagnosis == name
    assert shown in " ".join([task.finding.problem, *task.finding.evidence])
