"""The rule of docs/judging.md, on real submissions and under every policy."""

from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.assignment.building import build_suite
from grader.assignment.loading import load_assignment
from grader.core.case import Outcome, Run
from grader.domains.trees.shape import Tree
from grader.domains.trees.worlds.notation import from_notation
from grader.grading.runner import grade
from tests.support import RIGHT_SEARCH, ROOT, grade_source, suite_of, task_of, verified

KEEPS_TIES = RIGHT_SEARCH.replace("alpha >= beta", "alpha > beta")
BACKWARDS = RIGHT_SEARCH.replace("in game.actions(state)", "in game.actions(state)[::-1]")
FRESH_WINDOWS = f"""{RIGHT_SEARCH}
def alphabeta(game, state):
    def worth(move):
        return search(game, game.result(state, move), math.inf, -math.inf, math.inf, True)[0]
    move = max(game.actions(state), key=worth)
    return worth(move), move
"""
POLICIES = list(product(("either", "prune", "keep"), ("any", "given"), ("shared", "either")))


def assignment_with(folder, keys="", ties="either", order="any", root_window="shared"):
    (folder / "assignment.toml").write_text(f"""
[[tasks]]
name = "alphabeta"
kind = "tree"
file = "search.py"
points = {{ value = 12, move = 12, pruning = 16 }}
pruning = {{ ties = "{ties}", order = "{order}", root_window = "{root_window}" }}
{keys}
""")
    return load_assignment(folder)


def alphabeta_result(assignment, source):
    return grade(build_suite(assignment, "test"), {"search.py": source.encode()}).tasks[0]


@pytest.mark.parametrize(("ties", "order", "root_window"), POLICIES)
@pytest.mark.slow
def test_each_policy_accepts_exactly_what_it_says(tmp_path, ties, order, root_window):
    assignment = assignment_with(tmp_path, "", ties, order, root_window)
    textbook = KEEPS_TIES if ties == "keep" else RIGHT_SEARCH
    cut = "alpha > beta" if ties == "keep" else "alpha >= beta"
    accepted = {
        RIGHT_SEARCH: ties != "keep",
        KEEPS_TIES: ties != "prune",
        BACKWARDS.replace("alpha >= beta", cut): order == "any",
        FRESH_WINDOWS.replace("alpha >= beta", cut): root_window == "either",
    }
    for source, is_right in accepted.items():
        result = alphabeta_result(assignment, source)
        assert result.passed == is_right
        assert (result.criteria["value"].score, result.criteria["move"].score) == (12, 12)
        assert is_right or result.finding.snippet
    counts = alphabeta_result(assignment, textbook).pruned_nodes
    assert counts.student == counts.reference > 0
    assert [row for row in verified(assignment) if row.problem] == []


@pytest.mark.parametrize(
    "keys",
    [
        "min_root = true\nfinished_root = true\nrepeated_turns = true",
        "min_root = true\nfinished_root = true\nrepeated_turns = true\ndepth_limited = true",
        'tie_break = "first"',
        'tie_break = "last"',
        "largest_value = 500",
    ],
)
@pytest.mark.slow
def test_verify_passes_under_each_option(tmp_path, keys):
    rows = verified(assignment_with(tmp_path, keys))
    assert [(row.name, row.problem) for row in rows if row.problem] == []


def test_a_fixed_tie_break_is_enforced(tmp_path):
    result = alphabeta_result(assignment_with(tmp_path, 'tie_break = "first"'), BACKWARDS)
    assert result.criteria["move"].score < 12
    assert "asks for the first" in result.finding.problem


def test_minimax_handed_in_as_alphabeta_loses_only_pruning():
    result = task_of(grade_source(RIGHT_SEARCH + "\nalphabeta = minimax"), "alphabeta")
    assert {name: each.score for name, each in result.criteria.items()} == {
        "value": 12,
        "move": 12,
        "pruning": 0,
    }
    assert (result.pruned_nodes.student, result.diagnosis) == (0, "never-prunes")


def test_pruning_less_beats_not_pruning():
    assert 0 < task_of(grade_source(FRESH_WINDOWS), "alphabeta").criteria["pruning"].score < 16


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize(
    ("assignment", "guess"),
    [
        ("game-search", "lambda game, state, *_: (0, game.actions(state)[0])"),
        ("game-search", "lambda game, state, *_: (game.evaluate(state), game.actions(state)[-1])"),
        ("n-queens", "lambda *_: None"),
        ("n-queens", "lambda *_: 0"),
        ("n-queens", "lambda *_: 1"),
    ],
)
@pytest.mark.slow
def test_a_constant_guess_earns_under_five_percent(assignment, guess, seed):
    source = f"minimax = alphabeta = alphabeta_cutoff = solve = count_solutions = {guess}"
    assert grade_source(source, assignment, str(seed)).score < 5


@pytest.mark.parametrize("file", ["game-search/starter/search.py", "n-queens/starter/nqueens.py"])
def test_the_starter_is_not_attempted(file):
    result = grade_source((ROOT / "assignments" / file).read_text(), file.split("/")[0])
    assert (result.score, {task.state for task in result.tasks}) == (0, {"not attempted"})


@pytest.mark.slow
def test_a_cap_limits_what_one_mistake_costs_and_forgives_no_other(tmp_path):
    assignment = assignment_with(tmp_path, "caps = { root-bound-not-passed = 2, value-only = 1 }")
    capped = alphabeta_result(assignment, FRESH_WINDOWS)
    assert (capped.score, capped.passed, capped.capped > 0) == (38, False, True)

    value_only = RIGHT_SEARCH + "\nboth = {}\ndef alphabeta(*args): return both(*args)[0]"
    assert alphabeta_result(assignment, value_only.format("alphabeta")).score == 39
    assert alphabeta_result(assignment, value_only.format("minimax")).score == 12


def test_each_task_has_ninety_trees_that_change_with_the_seed():
    for one, other in zip(suite_of(seed="a").tasks, suite_of(seed="b").tasks, strict=True):
        others = list(map(one.judge.describe, other.cases))
        assert sum(one.judge.describe(case) not in others for case in one.cases) >= 90


subtrees = st.recursive(
    st.integers(-3, 3), lambda below: st.lists(below, min_size=1, max_size=3), max_leaves=20
)
nested_trees = st.lists(subtrees, min_size=1, max_size=3)
MAKER = load_assignment("game-search").kinds()[1]


@settings(derandomize=True, max_examples=150, deadline=None)
@given(nested_trees)
def test_every_right_style_passes_on_any_tree(nested):
    case = MAKER.case(Tree(from_notation(nested)))
    # One tree cannot show that a search orders its moves.
    for model in (each for each in MAKER.models().right() if each.name != "ordered by estimates"):
        marks = MAKER.judge().assess(case, model.run(case)).verdict.marks
        assert all(mark.passed for mark in marks.values()), model.name


@settings(derandomize=True, max_examples=200, deadline=None)
@given(nested_trees, st.randoms(use_true_random=False))
def test_a_value_passes_exactly_when_no_unread_leaf_could_change_it(nested, random):
    case = MAKER.case(Tree(from_notation(nested)))
    leaves = sorted(case.expected.tree.leaves)
    reads = tuple(leaf for leaf in leaves if random.random() < 0.8)
    run = Run(Outcome.RETURNED, [case.expected.value, case.expected.move], reads)
    could_change = any(c.expected.value != case.expected.value for c in MAKER.sharpened(case, run))
    assert MAKER.judge().assess(case, run).verdict.marks["value"].passed != could_change
