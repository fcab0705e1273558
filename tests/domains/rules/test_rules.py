"""A student's rules of Othello on a small board, against the bundled engine's."""

import pytest

from grader.assignment.building import build_suite
from grader.grading.runner import grade
from grader.kit.building import readable_files
from tests.domains.positions.games import THREE, THREE_ENGINE, edited
from tests.pages.agreement import disagreements_in
from tests.support import ROOT, assignment_of, run_snippet, verified

BUNDLED = ROOT / "assignments/othello"
ENGINE = edited(
    (BUNDLED / "starter/othello.py").read_text(encoding="utf-8"), "SIZE = 6", "SIZE = 4"
)
RULES = (BUNDLED / "rules.py").read_text(encoding="utf-8")
ROLES = {
    "legal_moves": "actions",
    "play": "result",
    "is_over": "is_terminal",
    "evaluate": "utility",
}
TASK = """\
[[tasks]]
name = "{}"
kind = "rules"
role = "{}"
file = "mine.py"
game = "rules.py"
points = {{ answer = 10 }}
"""
PLACED, LEAD = "list(_placements(*state))", "cells.count(DARK) - cells.count(LIGHT)"
MOVER_IS_STUCK, OTHER_IS_STUCK = (
    "not any(_placements(board, player))",
    " and not any(_placements(board, opponent(player)))",
)


@pytest.fixture(scope="module")
def assignment(tmp_path_factory):
    toml = "".join(TASK.format(*each) for each in ROLES.items())
    return assignment_of(
        tmp_path_factory.mktemp("rules"), toml, {"rules.py": RULES, "othello.py": ENGINE}
    )


@pytest.fixture(scope="module")
def suite(assignment):
    return build_suite(assignment, "test")


def graded(suite, *changes):
    result = grade(suite, {"mine.py": edited(ENGINE, *changes).encode()})
    assert result.status == "graded" and disagreements_in(result) == []
    return result


@pytest.mark.parametrize(
    "changes",
    [
        (PLACED, "set(_placements(*state))", LEAD, f"float({LEAD})"),
        (f"return {PLACED}", "yield from [list(move) for move in _placements(*state)][::-1]"),
        (
            'tuple(map("".join, rows)), opponent(player)',
            '[list(map("".join, rows)), opponent(player)]',
        ),
    ],
)
def test_right_rules_in_any_collection_and_order_earn_every_point(suite, changes):
    assert graded(suite, *changes).score == 40


@pytest.mark.parametrize(
    ("old", "new", "task", "name"),
    [
        ("([] if is_over(state) else [PASS])", "[]", "legal_moves", "no-pass"),
        (PLACED, f"{PLACED}[:3]", "legal_moves", "misses-moves"),
        (PLACED, f"[move[::-1] for move in {PLACED}]", "legal_moves", "row-column-swapped"),
        ("return board, opponent(player)", "return board, player", "play", "wrong-turn"),
        (OTHER_IS_STUCK, "", "is_over", "pass-ends-game"),
        (
            MOVER_IS_STUCK + OTHER_IS_STUCK,
            '"." not in "".join(board)',
            "is_over",
            "misses-an-ending",
        ),
        (LEAD, f"-({LEAD})", "evaluate", "utility-sign"),
        (LEAD, f"({LEAD}) * (1 if state[1] == DARK else -1)", "evaluate", "movers-point-of-view"),
    ],
)
def test_a_fault_is_named_and_paid_for_once(old, new, task, name, suite, assignment, tmp_path):
    (lost,) = [each for each in graded(suite, old, new).tasks if not each.passed]
    assert (lost.name, lost.diagnosis) == (task, name)
    for source, error in ((edited(ENGINE, old, new), "AssertionError"), (ENGINE, "")):
        shown = run_snippet(lost.finding.snippet, assignment, {"mine.py": source}, tmp_path)
        assert shown.stderr.strip().rpartition("\n")[2] == error


def test_the_example_is_the_shortest_game(suite):
    task = graded(suite, "in [*captured, move]", "in [*captured[:1], move]").tasks[1]
    assert len(task.counterexample["moves"]) == 2 and len(task.counterexample["tried"]) == 1


def test_a_constant_answer_earns_nothing(suite):
    task = graded(suite, MOVER_IS_STUCK, "False").tasks[2]
    assert (task.score, task.diagnosis) == (0, None)


def test_the_rules_are_neither_among_the_kits_files_nor_importable(assignment, suite):
    assert {"rules.py", "othello.py"}.isdisjoint(readable_files(assignment))
    assert grade(suite, {"mine.py": b"from othello import *\n"}).score == 0


def test_verify_passes(assignment):
    rows = list(verified(assignment))
    assert [row.name for row in rows if row.problem] == []
    assert {"no-pass", "wrong-turn", "pass-ends-game", "utility-sign"} <= {row.name for row in rows}


SPREAD = """
def moves(board, player):
    return legal_moves((board, player))[:1]

def place(board, player, move):
    assert move in moves(board, player)
    return play((board, player), move)[0]
"""


def test_spread_arguments_and_a_key_have_stand_ins_too(tmp_path):
    rules = RULES + "\n    def key(self, state):\n        return state[0]\n"
    toml = TASK.format("place", "result") + 'arguments = ["*state", "move"]\nreturns = "key"\n'
    toml += TASK.format("moves", "actions") + 'arguments = ["*state"]\n'
    suite = build_suite(
        assignment_of(tmp_path, toml, {"rules.py": rules, "othello.py": ENGINE}), "test"
    )
    place, moves = grade(suite, {"mine.py": (ENGINE + SPREAD).encode()}).tasks
    assert place.passed and moves.diagnosis == "misses-moves"


COPYING = """\
import copy

def after(board, move):
    board = copy.deepcopy(board)
    board.push(move)
    return board
"""


def test_a_changed_argument_fails_even_with_the_right_answer(tmp_path):
    files = {"rules.py": THREE, "starter/engine.py": THREE_ENGINE}
    assignment = assignment_of(tmp_path / "course", TASK.format("after", "result"), files)
    suite, wrong = build_suite(assignment, "test"), COPYING.replace("deepcopy", "copy")
    assert grade(suite, {"mine.py": COPYING.encode()}).score == 10
    (task,) = grade(suite, {"mine.py": wrong.encode()}).tasks
    assert (task.score, task.diagnosis) == (0, "changes-its-argument")
    assert task.counterexample["moves"] == []
    for source, error in ((wrong, "AssertionError"), (COPYING, "")):
        shown = run_snippet(task.finding.snippet, assignment, {"mine.py": source}, tmp_path / "kit")
        assert shown.stderr.strip().rpartition("\n")[2] == error
