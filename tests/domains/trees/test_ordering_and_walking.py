"""Sorting moves by their estimates is right, and walking through a pruned subtree is not."""

import pytest

from benchmarks.accuracy import CORPUS
from grader.assignment.building import build_suite
from grader.assignment.loading import load_assignment
from grader.grading.runner import grade
from tests.pages.agreement import disagreements_in
from tests.support import assignment_of, grade_source, run_snippet, score_source, task_of

SORTS = (CORPUS / "game-search/right/sorts-at-every-ply.py").read_text(encoding="utf-8")
BUILDS = (CORPUS / "game-search/wrong/builds-whole-tree.1.py").read_text(encoding="utf-8")
DEEPENS = (CORPUS / "game-search/right/iterative-deepening-cutoff.py").read_text(encoding="utf-8")
PRUNING_TASKS = {"alphabeta", "alphabeta_cutoff"}

KEEPS_TIES = [("value >= beta", "value > beta"), ("value <= alpha", "value < alpha")]
FAILS_HARD = [("value = -INF", "value = alpha"), ("value = INF", "value = beta")]
WORST_FIRST = [("reverse=descending", "reverse=not descending")]
ONLY_FOR_MAX = [
    ("best_first(game, state, False)", "(game.result(state, m) for m in game.actions(state))")
]
UNSORTED = [("sorted(children, key=game.evaluate, reverse=descending)", "children")]
NO_CUT_FOR_MIN = [("if value <= alpha:", "if False:")]
NO_CUT_FOR_MAX = [("if value >= beta:", "if False:")]
FRESH_WINDOWS = [("depth - 1, alpha, INF)", "depth - 1, -INF, INF)")]
NO_CUT_AT_THE_LAST_PLY = [
    ("if value >= beta:", "if value >= beta and depth != 1:"),
    ("if value <= alpha:", "if value <= alpha and depth != 1:"),
]
SORTS_ONLY_LEAVES = [
    ("sorted(children,", "children if game.actions(children[0]) else sorted(children,")
]
SORTS_ONLY_THE_ROOT = [
    *UNSORTED,
    (
        "for move in game.actions(state):\n        value = min",
        "for move in sorted(game.actions(state), key=lambda m: game.evaluate(game.result(state, m))):"  # noqa: E501
        "\n        value = min",
    ),
]


def edited(source, edits):
    for old, new in edits:
        assert old in source
        source = source.replace(old, new)
    return source


def passes(assignment, source):
    return grade(build_suite(assignment, "test"), {"hw.py": source.encode()}, explain=False).passed


def explained(source):
    result = grade_source(source)
    assert disagreements_in(result) == []
    return result


def losing(result):
    assert all(name == "pruning" for task in result.tasks for name, _ in task.losses)
    return {task.name for task in result.tasks if not task.passed}


@pytest.mark.parametrize("seed", [None, "test"])
@pytest.mark.parametrize(
    "edits", [[], KEEPS_TIES, FAILS_HARD, KEEPS_TIES + FAILS_HARD, WORST_FIRST, ONLY_FOR_MAX]
)
def test_a_search_that_sorts_is_right(edits, seed):
    assert grade_source(edited(SORTS, edits), seed=seed).score == 100


@pytest.mark.parametrize("edits", [NO_CUT_FOR_MIN, NO_CUT_FOR_MAX, FRESH_WINDOWS])
def test_sorting_excuses_no_cut_further_up(edits):
    source = edited(SORTS, edits)
    assert losing(explained(source)) == losing(score_source(source, seed=None)) == PRUNING_TASKS


def test_minimax_that_sorts_earns_nothing_for_pruning():
    result = score_source(edited(SORTS, NO_CUT_FOR_MIN + NO_CUT_FOR_MAX))
    assert [task_of(result, name).criteria["pruning"].score for name in PRUNING_TASKS] == [0, 0]


@pytest.mark.parametrize("edits", [UNSORTED, SORTS_ONLY_THE_ROOT])
def test_unordered_code_needs_its_cut_at_the_last_ply(edits):
    assert grade_source(edited(SORTS, edits)).score == 100
    source = edited(SORTS, edits + NO_CUT_AT_THE_LAST_PLY)
    assert losing(score_source(source)) == {"alphabeta_cutoff"}


def test_sorting_only_leaves_is_not_ordering():
    assert "alphabeta" in losing(score_source(edited(SORTS, SORTS_ONLY_LEAVES)))


def test_the_example_for_a_search_that_sorts_is_one_that_it_could_have_pruned(tmp_path):
    wrong = edited(SORTS, NO_CUT_FOR_MIN)
    snippet = task_of(grade_source(wrong), "alphabeta").finding.snippet
    assignment = load_assignment("game-search")
    ends = [run_snippet(snippet, assignment, {"search.py": s}, tmp_path) for s in (wrong, SORTS)]
    assert [each.returncode for each in ends] == [1, 0]


def test_a_given_order_allows_no_sorting(tmp_path):
    toml = """[[tasks]]
name = "alphabeta"
kind = "tree"
file = "hw.py"
points = { value = 1, pruning = 1 }
pruning = { order = "given" }
"""
    assert not passes(assignment_of(tmp_path, toml), SORTS)


ESTIMATES_AS_IT_BUILDS = [
    (
        "self.value = self.best = None",
        "self.value = self.best = None\n        if moves: game.evaluate(state)",
    )
]


@pytest.mark.parametrize("edits", [[], ESTIMATES_AS_IT_BUILDS])
def test_building_the_whole_tree_loses_pruning(edits):
    assert losing(explained(edited(BUILDS, edits))) == PRUNING_TASKS


def test_a_walk_is_named_and_repeated(tmp_path):
    task = task_of(grade_source(BUILDS), "alphabeta")
    assert task.diagnosis == "builds-whole-tree" and "walked on" in task.finding.problem
    assignment = load_assignment("game-search")
    ends = [
        run_snippet(task.finding.snippet, assignment, {"search.py": source}, tmp_path)
        for source in (BUILDS, DEEPENS)
    ]
    assert [each.returncode for each in ends] == [1, 0]


@pytest.mark.parametrize("seed", [None, "test"])
def test_deepening_may_make_children_before_it_sees_the_limit(seed):
    eager = "    [game.result(state, move) for move in game.actions(state)]\n    if depth == 0"
    assert grade_source(edited(DEEPENS, [("    if depth == 0", eager)]), seed=seed).score == 100


def test_a_tree_that_the_adapter_builds_is_not_the_students_walk(tmp_path):
    toml = """[[tasks]]
name = "alphabeta"
kind = "tree"
file = "hw.py"
adapter = "adapter.py"
points = { value = 1, pruning = 1 }
"""
    adapter = """
def call(function, game, state):
    pending = [state]
    for each in pending:
        pending += [game.result(each, move) for move in game.actions(each)]
    return function(game, state)
"""
    assignment = assignment_of(tmp_path, toml, {"adapter.py": adapter})
    assert passes(assignment, DEEPENS)
    assert not passes(assignment, BUILDS)
