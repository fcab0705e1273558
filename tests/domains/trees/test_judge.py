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
from tests.domains.trees import tasks
from tests.support import (
    RIGHT_SEARCH,
    grade_source,
    score_source,
    task_of,
    verified,
)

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


def alphabeta_result(suite, source, explain=True):
    return grade(suite, {"search.py": source.encode()}, explain=explain).tasks[0]


@pytest.mark.parametrize(("ties", "order", "root_window"), POLICIES)
@pytest.mark.slow
def test_each_policy_accepts_exactly_what_it_says(tmp_path, ties, order, root_window):
    assignment = assignment_with(tmp_path, "", ties, order, root_window)
    suite = build_suite(assignment, "test")
    textbook = KEEPS_TIES if ties == "keep" else RIGHT_SEARCH
    cut = "alpha > beta" if ties == "keep" else "alpha >= beta"
    accepted = {
        RIGHT_SEARCH: ties != "keep",
        KEEPS_TIES: ties != "prune",
        BACKWARDS.replace("alpha >= beta", cut): order == "any",
        FRESH_WINDOWS.replace("alpha >= beta", cut): root_window == "either",
    }
    for source, is_right in accepted.items():
        result = alphabeta_result(suite, source, explain=False)
        assert result.passed == is_right
        assert (result.criteria["value"].score, result.criteria["move"].score) == (12, 12)
        if source == textbook:
            assert result.pruned_nodes.student == result.pruned_nodes.reference > 0
    assert [row for row in verified(assignment) if row.problem] == []


@pytest.mark.slow
def test_each_way_to_break_the_strictest_policy_gets_a_snippet(tmp_path):
    suite = build_suite(assignment_with(tmp_path, "", "keep", "given", "shared"), "test")
    strict = [each.replace("alpha >= beta", "alpha > beta") for each in (BACKWARDS, FRESH_WINDOWS)]
    for source in (RIGHT_SEARCH, *strict):
        assert alphabeta_result(suite, source).finding.snippet


def test_a_fixed_tie_break_is_enforced(tmp_path):
    suite = build_suite(assignment_with(tmp_path, 'tie_break = "first"'), "test")
    result = alphabeta_result(suite, BACKWARDS)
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
    assert 0 < task_of(score_source(FRESH_WINDOWS), "alphabeta").criteria["pruning"].score < 16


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
    assert score_source(source, assignment, str(seed)).score < 5


@pytest.mark.slow
def test_a_cap_limits_what_one_mistake_costs_and_forgives_no_other(tmp_path):
    assignment = assignment_with(tmp_path, "caps = { root-bound-not-passed = 2, value-only = 1 }")
    suite = build_suite(assignment, "test")
    capped = alphabeta_result(suite, FRESH_WINDOWS)
    assert (capped.score, capped.passed, capped.capped > 0) == (38, False, True)

    value_only = RIGHT_SEARCH + "\nboth = {}\ndef alphabeta(*args): return both(*args)[0]"
    assert alphabeta_result(suite, value_only.format("alphabeta")).score == 39
    assert alphabeta_result(suite, value_only.format("minimax")).score == 12


subtrees = st.recursive(
    st.integers(-3, 3), lambda below: st.lists(below, min_size=1, max_size=3), max_leaves=20
)
nested_trees = st.lists(subtrees, min_size=1, max_size=3)
ALPHABETA = load_assignment("game-search").kinds()[1]
# One tree cannot show that a search orders its moves.
RIGHT_MODELS = [each for each in ALPHABETA.models().right() if each.name != "ordered by estimates"]


@settings(derandomize=True, max_examples=150, deadline=None)
@given(nested_trees)
def test_every_right_style_passes_on_any_tree(nested):
    case = ALPHABETA.case(Tree(from_notation(nested)))
    for model in RIGHT_MODELS:
        assert not ALPHABETA.judge().assess(case, model.run(case)).failed, model.name


@settings(derandomize=True, max_examples=200, deadline=None)
@given(nested_trees, st.randoms(use_true_random=False))
def test_a_value_passes_exactly_when_no_unread_leaf_could_change_it(nested, random):
    case = ALPHABETA.case(Tree(from_notation(nested)))
    leaves = sorted(case.expected.tree.leaves)
    reads = tuple(leaf for leaf in leaves if random.random() < 0.8)
    run = Run(Outcome.RETURNED, [case.expected.value, case.expected.move], reads)
    disproving = ALPHABETA.shrinker().disproving(case, run)
    could_change = any(c.expected.value != case.expected.value for c in disproving)
    assert ALPHABETA.judge().assess(case, run).verdict.marks["value"].passed != could_change


@pytest.mark.parametrize(
    ("value", "move", "passed"),
    [
        (0.1 + 0.2, "A-C", (True, True)),
        (0.3, "A-B", (True, True)),
        (0.300001, "A-B", (False, True)),
        (0.3, "A-D", (True, False)),
    ],
)
def test_only_rounding_noise_is_forgiven(value, move, passed):
    kind = tasks.assignment_of("chance").kinds()[0]
    roll = {"chance": [0.1, 0.2, 0.7], "children": [1, 1, 0]}
    case = kind.case(Tree(from_notation([0.3, roll, 0.299999])))
    run = Run(Outcome.RETURNED, [value, move], tuple(case.expected.tree.leaves))
    marks = kind.judge().assess(case, run).verdict.marks
    assert (marks["value"].passed, marks["move"].passed) == passed


def test_allowing_fresh_root_windows_still_admits_a_clamped_search_that_shares_them():
    (kind,) = tasks.assignment_of("fresh windows").kinds()
    # With 5 secured, the 1 is reported as 5, which hides that MIN need not look past the 3.
    case = kind.case(Tree(from_notation([5, [[1], [3, 4], [0, 9]]])))
    clamped = [each for each in kind.models().right() if "fail-hard, keeps ties" in each.name]
    runs = [model.run(case) for model in clamped]

    assert len(runs[0].trace) == len(case.expected.tree.leaves)
    assert not any(kind.judge().assess(case, run).failed for run in runs)


def test_a_whole_roll_may_be_pruned_where_the_order_is_given():
    (kind,) = tasks.assignment_of("dice with cuts").kinds()
    case = kind.case(Tree(from_notation([5, [1, {"chance": [0.5, 0.5], "children": [8, 9]}]])))
    run = Run(Outcome.RETURNED, [5, "A-B"], tuple(map(case.expected.tree.labels.index, "BD")))
    assert kind.judge().assess(case, run).verdict.marks["pruning"].passed


def test_a_shared_leaf_is_read_once_for_every_route():
    (kind,) = tasks.assignment_of("shared").kinds()
    case = kind.case(Tree(from_notation([[3, [5, 9]], [[5, 9]]]), shared=True))
    number = case.expected.tree.labels.index

    def proven(*leaves):
        run = Run(Outcome.RETURNED, [9, "A-C"], tuple(map(number, leaves)))
        return kind.judge().assess(case, run).verdict.marks["value"].passed

    assert case.visible["moves"][number("C")] == {"C-F": number("E")}
    assert proven("D", "G", "H")
    assert not proven("D", "H")


@pytest.mark.parametrize(("unit", "count"), [("nodes", 4), ("leaves", 3), ("branches", 2)])
def test_what_a_count_counts(unit, count):
    tree = Tree(from_notation([[3], [2, [8, 9], 7]]))
    assert tree.pruned(map(tree.labels.index, "DE"), unit) == count


@pytest.mark.parametrize("name", ["aima-games", "chance", "shared", "list with a count"])
@pytest.mark.parametrize(
    "answer", [None, True, [], [[], []], [1, 2, 3, 4], {"dict": []}, 1e308, [-1, 10**70], "A-Z"]
)
def test_an_odd_answer_fails_and_can_be_explained(name, answer):
    for part in tasks.suite_of(name).tasks:
        cases, run = part.cases[:6], Run(Outcome.RETURNED, answer)
        assessments = [part.judge.assess(case, run) for case in cases]
        assert part.judge.recognise(assessments) is None
        for each in assessments:
            assert each.failed and set(each.failed) == set(each.verdict.marks)
            assert all(each.finding(criterion).problem for criterion in each.failed)
            assert each.picture() and each.observed
