"""Searches on three games of different shapes: right ones pass, and mistakes get their names."""

import pytest

from grader.assignment.building import build_suite
from grader.assignment.handout import render_handout
from grader.core.case import Outcome, Run
from grader.core.errors import InputError
from grader.figures.pictures import UNDRAWABLE, picture_html, picture_text
from grader.grading.runner import grade
from grader.grading.verification import check_solutions
from tests.domains.positions.games import (
    ALPHABETA,
    COURSES,
    KALAH,
    POINTS,
    TASK,
    course_in,
    edited,
    graded,
    program,
    suite_for,
)
from tests.domains.positions.searches import LOOP, RIGHT, WRONG
from tests.pages.agreement import disagreements_in
from tests.support import assignment_of, run_snippet, verified

EVERY_COURSE = pytest.mark.parametrize(
    "course",
    [name if name == "kalah" else pytest.param(name, marks=pytest.mark.slow) for name in COURSES],
)


def share_of(searches, course):
    """The other games' rules are slow, so each of them has every third search."""
    return list(searches) if course == "kalah" else list(searches)[list(COURSES).index(course) :: 3]


@EVERY_COURSE
def test_right_searches_earn_every_point(course, courses):
    suite = suite_for(courses, course)
    names = share_of(RIGHT, course)
    assert [name for name in names if not graded(suite, course, RIGHT[name]).passed] == []


@pytest.mark.slow
@pytest.mark.parametrize("course", COURSES)
def test_each_mistake_gets_its_name(course, courses):
    suite = suite_for(courses, course)
    names = share_of(WRONG, course)
    named = {name: graded(suite, course, WRONG[name]).diagnosis for name in names}
    assert named == {name: name for name in names}


@pytest.mark.slow
@pytest.mark.parametrize(
    "name", ["one-sided-pruning", "root-bound-not-passed", "tie-takes-pruned-move"]
)
def test_a_mistake_is_named_in_any_order_of_moves(name, courses):
    shuffled = "for move in random.sample(moves(state), len(moves(state))):"
    source = "import random\n" + edited(WRONG[name], LOOP, shuffled)
    assert graded(suite_for(courses, "kalah"), "kalah", source).diagnosis == name


@EVERY_COURSE
@pytest.mark.parametrize("name", ["root-assumed-max", "root-bound-not-passed", "depth-ignored"])
def test_the_snippet_fails_until_the_mistake_is_fixed(course, name, courses, tmp_path):
    result = grade(suite_for(courses, course), program(course, WRONG[name]))
    assert disagreements_in(result) == []
    finding, assignment = result.tasks[0].finding, course_in(tmp_path / "course", course)
    wrong = run_snippet(finding.snippet, assignment, program(course, WRONG[name]), tmp_path / "a")
    assert (finding.error.partition(":")[0] or "AssertionError") in wrong.stderr
    right = run_snippet(finding.snippet, assignment, program(course, ALPHABETA), tmp_path / "b")
    assert right.stderr == ""


def test_the_example_is_a_small_real_position_beside_its_tree(courses):
    task = graded(suite_for(courses, "kalah"), "kalah", WRONG["min-max-swapped"])
    root, *children = task.finding.picture.data["nodes"]
    assert len(children) == 2 and task.counterexample["depth"] == 1
    text, html = picture_text(task.finding.picture), picture_html(task.finding.picture)
    assert f"Position A: {root['player']} to move" in text and html.count('role="img"') >= 2
    assert all(f"{child['move']} → {child['label']}" in text for child in children)


@pytest.mark.parametrize(
    ("changes", "name"),
    [
        (
            (
                "= is_max(state)",
                "= KEPT[-1] == (ply % 2 == 0)",
                "    return ab(",
                "    KEPT.append(is_max(state))\n    return ab(",
            ),
            "assumes-alternation",
        ),
        (
            ("return worth(state), None", "return state[0][4] - state[0][9], None"),
            "ignores-evaluation-function",
        ),
    ],
)
def test_mistakes_that_a_real_game_invites(changes, name, courses):
    result = grade(
        suite_for(courses, "kalah"), program("kalah", "KEPT = []\n" + edited(ALPHABETA, *changes))
    )
    assert result.tasks[0].diagnosis == name
    assert any("never asks" in each.cause for each in result.concerns) == name.startswith("ignores")


def test_state_that_leaks_between_calls_still_shows(courses):
    leak = "    SEEN.append(ab(state, depth, -inf, inf))\n    return max(SEEN, key=lambda e: e[0])"
    source = "SEEN = []\n" + edited(ALPHABETA, "    return ab(state, depth, -inf, inf)", leak)
    assert not graded(suite_for(courses, "kalah"), "kalah", source, explain=False).passed


ENGINE = "def lead(pits, side):\n    return (pits[4] - pits[9]) * (-1 if side else 1)\n"
BY_BOARD = """
    def key(self, state):
        return state[0]

    def as_evaluation(self, pits, side):
        return self.evaluate((pits, side)) * (-1 if side else 1)
"""
IMPORTS = {
    "from engine import lead": "lead",
    "from engine import lead as other": "other",
    "from engine import *": "lead",
    "import engine as o": "o.lead",
    "import engine\ndef late(*given, f=engine.lead): return f(*given)": "late",
    "import engine, functools\nTABLE = {1: functools.partial(engine.lead)}": "TABLE[1]",
    "import engine\ndef lead(pits, side): return -engine.lead(pits, 1 - side)": "lead",
}


def by_name(folder, rules):
    keys = 'evaluation = "lead"\ncases = 20\npoints = { value = 1 }\n'
    files = {"rules.py": rules, "starter/engine.py": ENGINE, "starter/search.py": ""}
    return build_suite(course_in(folder, "kalah", keys, files), "test")


def calling(line, call):
    return f"{line}\n" + edited(ALPHABETA, "worth(state)", call)


def test_a_named_evaluation_is_replaced_however_it_is_imported(tmp_path):
    suite = by_name(tmp_path, KALAH + BY_BOARD)
    for line, name in IMPORTS.items():
        assert graded(suite, "kalah", calling(line, f"{name}(state[0], 0)")).passed, line


def test_a_fault_in_as_evaluation_is_no_zero(tmp_path):
    suite = by_name(tmp_path, KALAH + BY_BOARD.replace("self.evaluate", "self.evalute"))
    result = grade(suite, program("kalah", calling("from engine import lead", "lead(state[0], 0)")))
    assert (result.status, result.score) == ("error", None) and "rules.py, line" in result.reason
    misused = grade(suite, program("kalah", calling("from engine import lead", "lead(state[0])")))
    assert (misused.status, misused.score) == ("graded", 0)


@pytest.mark.slow
@pytest.mark.parametrize(
    "keys",
    [
        'tie_break = "last"\nfinished_root = true\nwhole_numbers = true\n' + POINTS,
        'pruning = { ties = "keep", order = "given" }\nmin_root = false\n' + POINTS,
        'pruning = { ties = "prune", root_window = "either" }\nvalues_for = "mover"\n' + POINTS,
        'depth_limited = false\npruning = { ties = "prune" }\n' + POINTS,
        'returns = ["value", "pruned"]\npoints = { value = 1, pruning = 1, count = 1 }\n',
    ],
)
def test_verify_passes_under_other_keys(keys, tmp_path):
    assignment = course_in(tmp_path, "kalah", keys)
    assert [(row.name, row.problem) for row in verified(assignment) if row.problem] == []
    checks = check_solutions(assignment.kinds(), build_suite(assignment, "test"))
    assert [each for each in checks if each.problem] == []


def test_odd_answers_fail_and_can_be_explained(courses):
    part = suite_for(courses, "kalah").tasks[0]
    case = next(case for case in part.cases if case.family == "two plies")
    for answer in (
        None,
        "0",
        [],
        [None, None],
        ["0", "1"],
        [[0], {"set": []}],
        {"repr": "<b>"},
        float("nan"),
    ):
        assessment = part.judge.assess(case, Run(Outcome.RETURNED, answer))
        assert {"value", "move"} <= set(assessment.failed)
        assert all(assessment.finding(name).problem for name in assessment.failed)
        assert UNDRAWABLE not in picture_text(assessment.picture())


def test_an_own_case_is_a_line_of_moves(tmp_path):
    assignment = course_in(
        tmp_path, "kalah", POINTS + "own_cases = [{ moves = [2, 0], depth = 2 }]\n"
    )
    (case,) = assignment.cases_written_for(assignment.kinds()[0], hidden_too=True)
    assert (case.visible["moves"], case.visible["depth"]) == (["2", "0"], 2)


def test_the_handout_states_the_games_rules_once_or_not_at_all(tmp_path):
    rules, second = {"rules.py": KALAH}, TASK.replace('"search"', '"other"') + POINTS
    trees = '[[tasks]]\nname = "plain"\nkind = "tree"\nfile = "search.py"\n' + POINTS
    assignment = assignment_of(tmp_path, TASK + POINTS + second + trees, rules)
    assert render_handout(assignment).count("real positions of the game") == 1
    bare = assignment_of(tmp_path, "handout_rules = false\n" + TASK + POINTS, rules)
    assert "| `search` |" in render_handout(bare) and "Rules" not in render_handout(bare)


NO_PRUNING = "points = { value = 10, move = 10 }\n"
NIM = """\
from grader.custom import Game

class Nim(Game):
    start = 21, 1
    to_move = lambda self, state: "MAX" if state[1] == 1 else "MIN"
    actions = lambda self, state: range(1, min(state[0], 3) + 1)
    result = lambda self, state, move: (state[0] - move, 3 - state[1])
    is_terminal = lambda self, state: state[0] == 0
    utility = lambda self, state: -1 if state[1] == 1 else 1
"""


def test_a_game_whose_states_recur_and_look_like_answers(tmp_path):
    suite = build_suite(assignment_of(tmp_path, TASK + NO_PRUNING, {"rules.py": NIM}), "test")
    assert [name for name, source in RIGHT.items() if not graded(suite, "nim", source).passed] == []


def test_pruning_is_refused_where_minimax_would_earn_it(tmp_path):
    with pytest.raises(InputError, match="alpha-beta reads other positions than minimax"):
        build_suite(assignment_of(tmp_path, TASK + POINTS, {"rules.py": NIM}), "test")


def test_a_cache_alone_earns_no_pruning_points(courses):
    source = edited(WRONG["never-prunes"], "def ab(", "@__import__('functools').cache\ndef ab(")
    task = graded(suite_for(courses, "kalah"), "kalah", source, explain=False)
    assert (task.score, task.criteria["pruning"].score) == (20, 0)


def test_a_search_does_not_pay_for_the_students_own_faulty_rule(tmp_path):
    rule = (
        TASK.replace('"search"', '"actions"').replace('"tree"', '"rules"')
        + "points = { answer = 5 }\n"
    )
    assignment = assignment_of(tmp_path, rule + TASK + NO_PRUNING, {"rules.py": NIM})
    source = "def actions(state): return [1, 2][: state[0]]\n" + edited(
        ALPHABETA, LOOP, "for move in actions(state):"
    )
    actions, search = grade(build_suite(assignment, "test"), program("nim", source)).tasks
    assert actions.diagnosis == "misses-moves" and search.passed
