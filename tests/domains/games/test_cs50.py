from functools import partial

import pytest

from grader.assignment.loading import load_assignment
from grader.core.dice import Dice
from grader.core.errors import InputError
from grader.domains.games.cs50.convention import as_text
from reference import tictactoe
from reference.mistakes.tictactoe import RULES_OF_THUMB
from tests.domains.games.games import edited_suite, grade_task, run_snippet, sample
from tests.support import suite_of

NAME = "cs50-tictactoe"
# Right in every function, and quick.
right = partial(
    sample, NAME, "hye-jin", ("value >= best", "value > best"), ("value <= best", "value < best")
)


def task(name, source):
    return grade_task(suite_of(NAME), name, source)


def test_the_rules_are_checked_on_every_board_where_they_are_defined():
    boards = {
        part.task.name: [board for case in part.cases for board in case.visible]
        for part in suite_of(NAME).tasks[1:-1]
    }
    assert all(len(set(each)) == len(each) for each in boards.values())
    assert {name: len(each) for name, each in boards.items()} == {
        **dict.fromkeys(("player", "actions", "result"), 4520),
        **dict.fromkeys(("winner", "terminal"), 5478),
        "utility": 958,
    }


def test_no_rule_of_thumb_passes_on_any_seed():
    kind = load_assignment(NAME).kinds()[-1]
    for seed in range(10):
        positions = [case.expected.solved for case in kind.cases(Dice(str(seed)))]
        assert len(positions) == 765
        for rule in RULES_OF_THUMB:
            assert any(rule(each.board) not in each.best for each in positions if each.moves)


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("player", "X"),
        ("winner", "X"),
        ("terminal", "False"),
        ("terminal", "True"),
        ("utility", "0"),
    ],
)
def test_a_constant_earns_nothing(name, answer):
    assert task(name, right() + f"\ndef {name}(board): return {answer}\n").score == 0


def test_a_fault_on_one_board_is_found_and_shown_alone():
    board = [["X", "O", None], [None, "O", "X"], ["X", None, None]]
    result = task(
        "player",
        right(("    crosses = sum", f"    if board == {board}: return X\n    crosses = sum")),
    )
    assert result.counterexample == {"board": board}
    assert result.diagnosis is None
    assert result.score == pytest.approx(8 * 2 / 3, abs=0.01)


@pytest.mark.parametrize(
    ("name", "change", "lost", "diagnosis"),
    [
        ("result", ("[row[:] for row in board]", "board"), ["copy"], "changes-its-argument"),
        ("result", (" or board[i][j] != EMPTY", ""), ["taken"], "illegal-move-accepted"),
        ("result", ("after[i][j] = player(board)", "after[i][j] = X"), ["answer"], None),
        ("actions", ("{(i, j) for", "{(j, i) for"), ["answer"], "row-column-swapped"),
        ("player", ("crosses == noughts", "crosses > noughts"), ["answer"], "players-swapped"),
        ("terminal", (" or all(", " and all("), ["answer"], "win-does-not-end-game"),
        ("utility", ("X: 1, O: -1", "X: -1, O: 1"), ["answer"], "utility-sign"),
        ("utility", (", None: 0", ""), ["answer"], None),
        ("minimax", ("math.inf)[1]", "math.inf)"), ["move", "finished"], "pair-for-move"),
    ],
)
def test_a_fault_costs_its_own_criterion_and_its_snippet_shows_it(
    name, change, lost, diagnosis, tmp_path
):
    result = task(name, right(change))
    assert [key for key, each in result.criteria.items() if each.score < each.max_score] == lost
    assert result.diagnosis == diagnosis
    assert as_text(result.counterexample["board"]) in tictactoe.reachable()
    assert run_snippet(tmp_path, NAME, right(change), result.finding.snippet).startswith(
        ("AssertionError", "KeyError")
    )
    assert run_snippet(tmp_path, NAME, right(), result.finding.snippet) == ""


def test_shared_rows_matter_only_with_a_result_that_keeps_them_shared():
    shared = "\ndef initial_state(): return [[EMPTY] * 3] * 3\n"
    assert task("initial_state", right() + shared).passed
    assert task("initial_state", sample(NAME, "aroha") + shared).diagnosis == "rows-shared"


def test_a_wrong_shortcut_on_the_empty_board_is_caught():
    result = task("minimax", sample(NAME, "benedikt", ("return (1, 1)", "return (3, 3)")))
    assert result.counterexample == {"board": [[None] * 3] * 3}


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("{ answer = 8 }", "{ copy = 8 }", "give points only to `answer`"),
        ('"player"', '"turn"', "`role`"),
    ],
)
def test_settings_that_fit_no_function_are_refused(old, new, message, tmp_path):
    with pytest.raises(InputError, match=message):
        edited_suite(tmp_path, NAME, old, new)
