import json
import re

import pytest

from grader.assignment.building import build_suite
from grader.assignment.checks import find_warnings
from grader.assignment.loading import load_assignment
from grader.core.dice import Dice
from grader.core.errors import InputError
from tests.support import RIGHT_SEARCH, assignment_of, for_students, grade_files

TASK = '[[tasks]]\nname = "minimax"\nfile = "hw.py"\n'
TREE = 'kind = "tree"\npoints = { value = 13 }\n'
QUEENS = 'kind = "queens"\npoints = { board = 1 }\n'
CUSTOM = 'kind = "custom"\npoints = { answer = 4 }\n'


def with_cases(folder, keys, *cases):
    return assignment_of(
        folder, TASK + keys + "".join(f"[[tasks.own_cases]]\n{c}\n" for c in cases)
    )


def tripped_by(value):
    trap = (
        f"    if game.is_terminal(state) and game.utility(state) == {value}:\n        return 0, 0\n"
    )
    return {"hw.py": RIGHT_SEARCH.replace("    if depth == 0", trap + "    if depth == 0")}


def test_a_public_case_is_a_family_and_is_shown(tmp_path):
    assignment = with_cases(tmp_path, TREE, "tree = [[7919, 7920], [1]]")
    for seed in (None, "test"):
        (task,) = grade_files(assignment, tripped_by(7919), seed).tasks
        assert (task.score, task.losses) == (12, [("value", "the course's cases")])
        assert "7919" in str(task.counterexample)


def test_a_hidden_case_costs_points_and_reaches_neither_feedback_nor_the_kit(tmp_path):
    assignment = with_cases(tmp_path, TREE, 'tree = [[7919], [1]]\nhidden = true\nfamily = "mine"')
    result = grade_files(assignment, tripped_by(7919))
    assert result.tasks[0].losses == [("value", "mine")]
    assert "7919" not in for_students(result)
    assert "7919" in repr(build_suite(assignment, "test").tasks[0].cases)
    public = build_suite(assignment).tasks[0]
    shipped = repr((public.task, public.cases, public.diagnostics.cases))
    # An object's address may hold the same digits by chance.
    assert "7919" not in re.sub(r" at 0x[0-9a-fA-F]+>", ">", shipped)


@pytest.mark.parametrize(
    "name",
    ["chance", "berkeley-multiagent", "n-queens", "tic-tac-toe", "cs50-tictactoe", "connect-four"],
)
@pytest.mark.slow
def test_a_counterexample_can_be_pasted_in(name):
    for domain in load_assignment(name).kinds():
        judge = domain.judge()
        cases = domain.probes(domain.cases(Dice("pasted")))
        for case in cases[:: len(cases) // 10 + 1] if "speed" not in domain.task.points else ():
            written = json.loads(json.dumps(judge.describe(case)))
            written.pop("looking_for", None)
            assert judge.describe(domain.own_case(written, "own")) == written


@pytest.mark.parametrize(
    ("keys", "case", "words"),
    [
        (TREE, "tree = [[1], []]", "child 2 of the root has no children"),
        (TREE, "tree = [1]\ndepth = 1", "needs `depth_limited = true`"),
        (TREE, 'tree = { player = "MIN", children = [1] }', "needs `min_root = true`"),
        (TREE, "tree = [{ chance = [1], children = [1] }]", "needs `chance = true`"),
        (TREE, "tree = 3", "needs `finished_root = true`"),
        (TREE, "tre = [1]", "give `tree`"),
        (TREE + "whole_numbers = true\n", "tree = [1.5]", "is a fraction"),
        (TREE + 'interface = "flat"\n', "tree = [1, 2, 3]", "must be complete"),
        (QUEENS, "n = 4\nfixed = [[0, 0], [1, 1]]", "attack each other"),
        (QUEENS, "n = 4\nfixed = [[0, 4]]", "from 0 to 3"),
        (QUEENS + "fixed = false\n", "n = 4\nfixed = [[0, 1]]", "remove the fixed queens"),
        ('kind = "tictactoe"\npoints = { value = 1 }\n', 'board = "OO. ... ..."', "no game"),
        ('kind = "connect_four"\npoints = { bounds = 1 }\n', 'moves = "0000000"', "move 7"),
        (CUSTOM, "arguments = [1]", "give `expected`"),
        (CUSTOM, "arguments = [2026-01-01]\nexpected = 1", "only plain values"),
    ],
)
def test_a_case_that_breaks_the_handouts_rules_is_refused(keys, case, words, tmp_path):
    with pytest.raises(InputError, match=f"case 1 of `own_cases`: .*{words}"):
        with_cases(tmp_path, keys, case)


def test_a_flat_case_may_list_only_its_leaves(tmp_path):
    flat = with_cases(tmp_path, TREE + 'interface = "flat"\n', "tree = [3, 5, 2, 9]")
    (part,) = build_suite(flat).tasks
    assert part.judge.describe(part.cases[-1]) == {"tree": [[3, 5], [2, 9]]}


def test_a_custom_case_may_hold_tuples_and_none(tmp_path):
    assignment = with_cases(tmp_path, CUSTOM, 'arguments = "(1, 2), None"\nexpected = [1, 2]')
    source = "def minimax(pair, nothing):\n    return nothing or type(pair) is tuple and pair\n"
    assert grade_files(assignment, {"hw.py": source}).score == 4


def test_a_literal_case_in_a_script_is_warned_of(tmp_path):
    script = """\
from grader.custom import Problem, Problems
class Made(Problems):
    def make(self, dice):
        return [Problem("drawn", (dice.fraction(),)), Problem("exam", (41,), 42)]
"""
    made = assignment_of(tmp_path, TASK + CUSTOM + 'problems = "p.py"', {"p.py": script})
    (warning,) = find_warnings(made)
    assert "1 case" in warning and "exam" in warning and "drawn" not in warning
