"""The cases under each option: they pass `verify`, keep their form, and match the handout."""

import re
import subprocess
import sys
from itertools import islice

import pytest

from grader.assignment.building import build_suite
from grader.assignment.handout import render_handout
from grader.core.case import Outcome, Run
from grader.core.errors import InputError
from grader.domains.trees.shape import Tree
from grader.domains.trees.worlds.notation import from_notation
from tests.domains.trees.tasks import (
    LIST,
    PAIR,
    PRUNED,
    REPORTED,
    TASKS,
    assignment_of,
    assignment_with,
    suite_of,
)
from tests.support import ROOT, verified

BUNDLED = {"chance": "amara", "aima-games": "keiko", "berkeley-multiagent": "tomas"}
MOVE = "points = { move = 1 }\n"


@pytest.mark.parametrize("name", [*BUNDLED, *TASKS])
@pytest.mark.slow
def test_right_styles_pass_and_mistakes_fail(name):
    rows = list(verified(assignment_of(name)))
    assert {row.right for row in rows} == {True, False}
    assert [(row.name, row.problem) for row in rows if row.problem] == []
    lessons = {lesson for part in suite_of(name).tasks for lesson in part.judge.lessons}
    assert {row.name for row in rows if not row.right} <= lessons


def trees_of(part):
    """The cases' own trees, and some that shrinking would try."""
    for case in part.cases:
        yield case.expected.tree
    for case in part.cases[::9]:
        yield from (
            each.expected.tree for each in islice(part.diagnostics.shrinker.simpler(case), 0, 60, 4)
        )


@pytest.mark.parametrize("part", range(3))
def test_berkeley_trees_come_in_whole_rounds_and_below_9999(part):
    other = "CHANCE" if part == 2 else "MIN"
    trees = list(trees_of(suite_of("berkeley-multiagent").tasks[part]))
    assert {tree.agents for tree in trees} == {2, 3, 4}
    for tree in trees:
        assert tree.depth % tree.agents == 0 < tree.depth
        assert max(map(abs, tree.values)) <= 9998
        for node, ply in zip(tree.nodes, tree.plies, strict=True):
            assert not node.children or node.player == (other if ply % tree.agents else "MAX")
            assert len(set(node.odds)) <= 1


def test_probabilities_are_positive_and_add_up():
    for part in suite_of("chance").tasks:
        rolls = [n for tree in trees_of(part) for n in tree.nodes if n.player == "CHANCE"]
        assert any(len(set(roll.odds)) > 1 for roll in rolls)
        for roll in rolls:
            assert len(roll.odds) == len(roll.children)
            assert min(roll.odds) > 0
            assert sum(roll.odds) == pytest.approx(1)


def test_every_move_meets_the_same_deals_and_no_other_luck():
    for tree in trees_of(suite_of("chance").tasks[1]):
        assert len({roll.odds for roll in tree.root.children}) == 1
        assert [n for n, who in enumerate(tree.players) if who == "CHANCE"] == [*tree.children[0]]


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
    domain = assignment_of("chance").kinds()[0]
    roll = {"chance": [0.1, 0.2, 0.7], "children": [1, 1, 0]}
    case = domain.case(Tree(from_notation([0.3, roll, 0.299999])))
    run = Run(Outcome.RETURNED, [value, move], tuple(case.expected.tree.leaves))
    assert (
        tuple(mark.passed for mark in domain.judge().assess(case, run).verdict.marks.values())
        == passed
    )


def test_allowing_fresh_root_windows_still_admits_a_clamped_search_that_shares_them():
    (domain,) = assignment_of("fresh windows").kinds()
    # With 5 secured, the 1 is reported as 5, which hides that MIN need not look past the 3.
    case = domain.case(Tree(from_notation([5, [[1], [3, 4], [0, 9]]])))
    clamped = [each for each in domain.models().right() if "fail-hard, keeps ties" in each.name]
    runs = [model.run(case) for model in clamped]

    assert len(runs[0].trace) == len(case.expected.tree.leaves)
    assert all(
        m.passed for run in runs for m in domain.judge().assess(case, run).verdict.marks.values()
    )


def test_a_whole_roll_may_be_pruned_where_the_order_is_given():
    (domain,) = assignment_of("dice with cuts").kinds()
    case = domain.case(Tree(from_notation([5, [1, {"chance": [0.5, 0.5], "children": [8, 9]}]])))
    run = Run(Outcome.RETURNED, [5, "A-B"], tuple(map(case.expected.tree.labels.index, "BD")))
    assert domain.judge().assess(case, run).verdict.marks["pruning"].passed


def test_a_shared_leaf_is_read_once_for_every_route():
    (domain,) = assignment_of("shared").kinds()
    case = domain.case(Tree(from_notation([[3, [5, 9]], [[5, 9]]]), shared=True))
    number = case.expected.tree.labels.index

    def proven(*leaves):
        run = Run(Outcome.RETURNED, [9, "A-C"], tuple(map(number, leaves)))
        return domain.judge().assess(case, run).verdict.marks["value"].passed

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
    for part in suite_of(name).tasks:
        cases, run = part.cases[:6], Run(Outcome.RETURNED, answer)
        assert part.judge.recognise(part.judge.assess_all(cases, [run] * len(cases))) is None
        for case in cases:
            marks = part.judge.assess(case, run).verdict.marks
            assert not any(mark.passed for mark in marks.values())
            assert all(
                part.judge.assess(case, run).finding(criterion).problem for criterion in marks
            )
            assert part.judge.assess(case, run).picture() and part.judge.assess(case, run).observed


@pytest.mark.parametrize("name", BUNDLED)
def test_the_handout_is_current_and_its_examples_run(name, tmp_path):
    assignment = assignment_of(name)
    handout = (assignment.folder / "handout.md").read_text(encoding="utf-8")
    assert handout == render_handout(assignment)

    file = assignment.tasks[0][1].file
    solution = (ROOT / "submissions" / name / BUNDLED[name] / file).read_bytes()
    for path, content in {**assignment.starter, file: solution}.items():
        (tmp_path / path).write_bytes(content)
    examples = re.findall(r"```python\n(from .*?)```", handout, re.DOTALL)
    command = [sys.executable, "-c", "\n".join(examples)]
    printed = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    pruned = "A-B ['E', 'F', 'G', 'H', 'K', 'L', 'M']\n"
    assert printed.stdout == ("(5.0, 'A-C')\n(6.0, 'A-C')\n" if name == "chance" else pruned)


def test_a_constant_can_stand_among_the_arguments():
    assignment = assignment_with(PAIR + LIST + 'arguments = ["tree", 0, true]')
    (part,) = build_suite(assignment, "test").tasks
    assert part.task.settings.arguments == ("tree", 0, True)


@pytest.mark.parametrize(
    ("keys", "complaint"),
    [
        (PRUNED + "shared_states = true", "no single α"),
        (PRUNED + LIST, "use `count`"),
        (PAIR + LIST + "depth_limited = true", "`depth_limited` does not go with"),
        (PAIR + LIST + "min_root = true", 'add "maximizing"'),
        (LIST + REPORTED, 'order = "given"'),
        (REPORTED, "give `pruning` some points"),
        (PAIR + 'returns = ["move"]', '`returns` has no "value"'),
        (MOVE + 'returns = ["move", "move"]', "twice"),
        (PAIR + 'arguments = ["game", "board"]', "cannot hold 'board'"),
        (PAIR + 'arguments = ["state"]', 'add "game"'),
        (PAIR + 'arguments = ["game", "state", 1.5]', "whole numbers"),
        (PAIR + 'arguments = ["game", "state", "depth"]', "go together"),
        (PAIR + 'chance = true\ntie_break = "first"', 'tie_break = "any"'),
        (PRUNED + 'chance = true\npruning = { ties = "keep" }', 'ties = "either"'),
        (PAIR + "deals = true\nmin_root = true", "`min_root` does not go with"),
        (MOVE + 'interface = "berkeley"\nlargest_value = 10000', "at most 9998"),
        (MOVE + 'interface = "berkeley"\narguments = ["state"]', "remove `arguments`"),
    ],
)
def test_settings_that_cannot_work_are_refused_with_the_fix(keys, complaint):
    with pytest.raises(InputError, match=re.escape(complaint)):
        assignment_with(keys)
