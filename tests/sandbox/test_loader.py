"""Importing a student's file, one top-level statement at a time."""

import pytest

from grader.assignment.loading import load_assignment
from grader.grading.runner import grade
from tests.sandbox.programs import SPIN, grade_with_limits
from tests.support import RIGHT_SEARCH, grade_source, suite_of, task_of

BOUNDED_LOOP = "while __import__('time').process_time() < 20: pass"


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("n = int(input('n? '))", "keyboard input"),
        ("raise SystemExit", "tried to exit"),
        ("print(1 / 0)", "failed"),
        ("import pandas, itertools", "not available"),
        (BOUNDED_LOOP, "CPU time"),
        ("__import__('os')._exit(3)", "exit status 3"),
    ],
)
def test_a_bad_top_level_line_is_skipped_and_named(line, words):
    result = grade_with_limits(f"# demo\n{line}\n{RIGHT_SEARCH}", load_cpu_seconds=0.3)
    (note,) = result.notes
    assert (result.score, note.where.line, note.where.text) == (100, 2, line)
    assert words in note.text


def test_a_helper_is_loaded_as_tolerantly():
    files = {"search.py": b"from algo import *", "algo.py": f"input()\n{RIGHT_SEARCH}".encode()}
    result = grade(suite_of(), files)
    assert (result.score, result.notes[0].where.file) == (100, "algo.py")


def test_a_type_hint_that_names_something_absent_costs_nothing():
    source = RIGHT_SEARCH.replace("def minimax(game,", "def minimax(game: TicTacToe,")
    assert grade_source("from course import TicTacToe\n" + source).score == 100


def test_a_missing_import_that_is_used_is_named_as_the_cause():
    result = grade_source("import pandas as pd\n" + RIGHT_SEARCH.replace("math.inf", "pd.inf"))
    assert "line 1" in task_of(result, "minimax").finding.evidence[0]


@pytest.mark.parametrize("ending", ["del minimax", "def minimax(game, state): pass"])
def test_one_function_not_attempted_leaves_the_others(ending):
    result = grade_source(f"{RIGHT_SEARCH}\n{ending}")
    assert (result.score, task_of(result, "minimax").state) == (70, "not attempted")


def test_a_global_that_one_task_spoils_is_fresh_for_the_next():
    spoiler = "def minimax(game, state):\n    global search\n    search = None"
    assert grade_source(f"{RIGHT_SEARCH}\n{spoiler}").score == 70


def test_chance_repeats():
    source = """
import random, numpy
at_import = random.random(), numpy.random.rand(), hash("text")
def minimax(game, state):
    return repr((at_import, random.random(), numpy.random.rand()))
"""
    first, second = (task_of(grade_source(source), "minimax").finding for _ in range(2))
    assert "0.84442" in first.evidence[0] and first == second


def test_several_slow_demos_cost_only_themselves():
    demos = "spin(5)\n" * 8
    source = SPIN + demos + RIGHT_SEARCH.replace("import math", "if True:\n    import math")
    result = grade_with_limits(source, load_cpu_seconds=0.2)
    assert (result.score, len(result.notes)) == (100, 1)


def test_a_table_may_be_built_at_import_in_the_time_of_one_call_and_is_built_once():
    source = f"""{SPIN}
import os
ONCE = not os.path.exists("built") and not open("built", "w").close()
WINNERS = spin(2.3) or {{}}
def initial_state(): return ONCE and WINNERS == {{}} and [[None] * 3 for _ in range(3)]
def player(board): return ONCE and "OX"[sum(row.count(None) for row in board) % 2]
"""
    assert grade_source(source, "cs50-tictactoe").score == 10


def test_a_time_to_load_that_is_set_is_kept(tmp_path):
    task = '[[tasks]]\nname = "f"\nkind = "queens"\nfile = "f.py"\npoints = { board = 1 }\n'
    (tmp_path / "assignment.toml").write_text(
        f"{task}limits = {{ cpu_seconds = 9, load_cpu_seconds = 3 }}"
    )
    assert load_assignment(tmp_path).kinds()[0].task.limits.load_cpu_seconds == 3
