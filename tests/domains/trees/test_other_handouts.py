"""Nodes, flat leaves and whole numbers, and a right program under every convention."""

import pytest

from grader.assignment.building import build_suite
from grader.core.errors import InputError
from grader.grading.verification import check_solutions
from tests.support import assignment_of, grade_files, verified

TASK = '[[tasks]]\nname = "f"\nkind = "tree"\nfile = "hw.py"\n'
PRUNING = "points = { value = 1, move = 1, pruning = 1 }\n"
VARIANTS = [
    PRUNING + 'interface = "node"\nmin_root = true\nrepeated_turns = true\nfinished_root = true',
    PRUNING + 'interface = "node"\ndepth_limited = true\nnames = { value = "worth()" }',
    PRUNING + 'interface = "flat"',
    PRUNING + 'interface = "flat"\nbranching = 3\nheight = 2\npruning = { ties = "keep" }',
    PRUNING + 'whole_numbers = true\ntie_break = "last"\npruning = { ties = "prune" }',
    'whole_numbers = true\nreturns = ["move"]\npoints = { move = 1, pruning = 1 }',
    'whole_numbers = true\nchance = true\nreturns = ["move"]\npoints = { move = 1 }',
    'interface = "list"\nreturns = ["value", "pruned"]\npoints = { value = 1, count = 1 }\n'
    'counts = "leaves"\npruning = { order = "given" }',
]


@pytest.mark.slow
@pytest.mark.parametrize("keys", VARIANTS)
def test_verify_passes(keys, tmp_path):
    assert [row.name for row in verified(assignment_of(tmp_path, TASK + keys)) if row.problem] == []


@pytest.mark.parametrize("keys", VARIANTS)
def test_a_right_program_passes_and_whole_numbers_are_whole(keys, tmp_path):
    assignment = assignment_of(tmp_path, TASK + keys)
    suite = build_suite(assignment, "test")
    assert [each.problem for each in check_solutions(assignment.kinds(), suite)] == [""]
    values = [value for case in suite.tasks[0].cases for value in case.expected.tree.values]
    assert all(type(value) is int for value in values) == ("whole_numbers" in keys)


@pytest.mark.parametrize("move", ["best", "best.name", "root.children.index(best)"])
def test_a_move_among_nodes_is_the_child_its_name_or_its_position(move, tmp_path):
    source = f"""\
import copy
def worth(node):
    return (max if node.is_max else min)(map(worth, node.children)) if node.children else node.value
def f(root):
    root = copy.deepcopy(root)
    best = max(root.children, key=worth)
    return worth(best), {move}
"""
    assignment = assignment_of(
        tmp_path, TASK + 'interface = "node"\npoints = { value = 1, move = 1 }'
    )
    assert grade_files(assignment, {"hw.py": source}).score == 2


def test_slicing_flat_leaves_reads_nothing(tmp_path):
    source = """\
def f(leaves, alpha=-1e99, beta=1e99, sign=1):
    if len(leaves) == 1:
        return sign * leaves[-1]
    for half in leaves[: len(leaves) // 2], leaves[len(leaves) // 2 :]:
        alpha = max(alpha, -f(half, -beta, -alpha, -sign))
        if alpha >= beta:
            break
    return alpha
"""
    assignment = assignment_of(
        tmp_path, TASK + 'interface = "flat"\npoints = { value = 1, pruning = 1 }'
    )
    assert grade_files(assignment, {"hw.py": source}).score == 2
    assert (
        grade_files(assignment, {"hw.py": source.replace("in leaves[", "in [*leaves][")}).score < 2
    )


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ("height = 3", "`height` does not go with"),
        ('interface = "flat"\nheight = 6\nbranching = 3', "256 leaves"),
        ('interface = "node"\nnames = { value = "a b" }', "should be a name"),
        ('interface = "node"\nnames = { value = "children" }', "two attributes"),
    ],
)
def test_keys_that_do_not_fit_are_refused(keys, words, tmp_path):
    with pytest.raises(InputError, match=words):
        assignment_of(tmp_path, TASK + PRUNING + keys)
