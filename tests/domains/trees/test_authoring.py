"""The cases under each option: they pass `verify`, keep their form, and match the handout."""

import re
import subprocess
import sys
from itertools import islice

import pytest

from grader.assignment.building import build_suite
from grader.core.errors import InputError
from grader.grading.verification import check_solutions
from tests import support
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
VARIANTS = [
    PRUNED + 'interface = "node"\nmin_root = true\nrepeated_turns = true\nfinished_root = true',
    PRUNED + 'interface = "node"\ndepth_limited = true\nnames = { value = "worth()" }',
    PRUNED + 'interface = "flat"',
    PRUNED + 'interface = "flat"\nbranching = 3\nheight = 2\npruning = { ties = "keep" }',
    PRUNED + 'whole_numbers = true\ntie_break = "last"\npruning = { ties = "prune" }',
    'whole_numbers = true\nreturns = ["move"]\npoints = { move = 1, pruning = 1 }',
    'whole_numbers = true\nchance = true\nreturns = ["move"]\npoints = { move = 1 }',
    'interface = "list"\nreturns = ["value", "pruned"]\npoints = { value = 1, count = 1 }\n'
    'counts = "leaves"\npruning = { order = "given" }',
]
OPTIONS = [
    PRUNED + "min_root = true\nfinished_root = true\nrepeated_turns = true",
    PRUNED + "min_root = true\nfinished_root = true\nrepeated_turns = true\ndepth_limited = true",
    PRUNED + 'tie_break = "first"',
    PRUNED + 'tie_break = "last"',
    PRUNED + "largest_value = 500",
]


@pytest.mark.parametrize("keys", [*TASKS.values(), *VARIANTS, *OPTIONS])
@pytest.mark.slow
def test_right_styles_pass_and_mistakes_fail(keys):
    rows = list(verified(assignment_with(keys)))
    assert {row.right for row in rows} == {True, False}
    assert [(row.name, row.problem) for row in rows if row.problem] == []


@pytest.mark.parametrize("name", ["game-search", *BUNDLED, *TASKS])
def test_every_wrong_model_has_a_lesson(name):
    for kind in assignment_of(name).kinds():
        assert {model.name for model in kind.models().wrong()} <= set(kind.judge().lessons)


@pytest.mark.parametrize("keys", VARIANTS)
def test_a_right_program_passes_and_whole_numbers_are_whole(keys):
    assignment = assignment_with(keys)
    suite = build_suite(assignment, "test")
    assert [each.problem for each in check_solutions(assignment.kinds(), suite)] == [""]
    values = [value for case in suite.tasks[0].cases for value in case.expected.tree.values]
    assert all(type(value) is int for value in values) == ("whole_numbers" in keys)


def test_each_task_has_ninety_trees_that_change_with_the_seed():
    first, second = support.suite_of(seed="test"), support.suite_of(seed="other")
    for one, other in zip(first.tasks, second.tasks, strict=True):
        others = list(map(one.judge.describe, other.cases))
        assert sum(one.judge.describe(case) not in others for case in one.cases) >= 90


def trees_of(part):
    """The cases' own trees, and some that shrinking would try."""
    for case in part.cases:
        yield case.expected.tree
    for case in part.cases[::9]:
        for simpler in islice(part.diagnostics.shrinker.simpler(case), 0, 60, 4):
            yield simpler.expected.tree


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
        assert [n for n, who in enumerate(tree.players) if who == "CHANCE"] == list(
            tree.children[0]
        )


@pytest.mark.parametrize("name", BUNDLED)
def test_the_handouts_examples_run(name, tmp_path):
    assignment = assignment_of(name)
    handout = (assignment.folder / "handout.md").read_text(encoding="utf-8")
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
    ("keys", "problem"),
    [
        (PRUNED + "shared_states = true", "no single α"),
        (PRUNED + "depth = 1", "a search of one ply can skip nothing"),
        (PRUNED + 'opponent = "random"', "every move of a random opponent counts"),
        (PAIR + LIST + "depth_limited = true", "`depth_limited` does not go with"),
        (PAIR + LIST + "min_root = true", 'add "maximizing"'),
        (LIST + REPORTED, 'order = "given"'),
        (REPORTED, "give `pruning` some points"),
        (PAIR + 'returns = ["move"]', '`returns` has no "value"'),
        (MOVE + 'returns = ["move", "move"]', "twice"),
        (PAIR + 'arguments = ["game", "board"]', "cannot hold 'board'"),
        (PAIR + 'arguments = ["state"]', 'add "game"'),
        (PAIR + "chance = true\ndepth = 2", 'write `opponent = "random"`'),
        (PAIR + 'arguments = ["game", "state", "depth"]', "go together"),
        (PAIR + 'chance = true\ntie_break = "first"', 'tie_break = "any"'),
        (PRUNED + 'chance = true\npruning = { ties = "keep" }', 'ties = "either"'),
        (PAIR + "deals = true\nmin_root = true", "`min_root` does not go with"),
        (MOVE + 'interface = "berkeley"\nlargest_value = 10000', "at most 9998"),
        (MOVE + 'interface = "berkeley"\narguments = ["state"]', "remove `arguments`"),
        (PRUNED + "height = 3", "`height` does not go with"),
        (PRUNED + 'interface = "flat"\nheight = 6\nbranching = 3', "256 leaves"),
        (PRUNED + 'interface = "node"\nnames = { value = "a b" }', "should be a name"),
        (PRUNED + 'interface = "node"\nnames = { value = "children" }', "two attributes"),
        (PRUNED + 'interface = "graph"', "'aima', 'berkeley', 'dict', 'flat', 'game', 'list' or"),
    ],
)
def test_settings_that_cannot_work_are_refused_with_the_fix(keys, problem):
    with pytest.raises(InputError, match=re.escape(problem)):
        assignment_with(keys)
