import os
from dataclasses import replace

import pytest

from grader.grading.runner import grade
from tests.support import RIGHT_SEARCH, grade_source, suite_of, task_of, write_files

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
    result = grade_source(f"# demo\n{line}\n{RIGHT_SEARCH}")
    (note,) = result.notes
    assert (result.score, note.where.line, note.where.text) == (100, 2, line)
    assert words in note.text


def test_a_helper_is_loaded_as_tolerantly():
    files = {"search.py": b"from algo import *", "algo.py": f"input()\n{RIGHT_SEARCH}".encode()}
    result = grade(suite_of(), files)
    assert (result.score, result.notes[0].where.file) == (100, "algo.py")


@pytest.mark.parametrize("name", ["random", "queue", "grader", "json", "reference", "numpy"])
def test_a_helper_may_take_any_name(name):
    files = {"search.py": f"from {name} import *".encode(), f"{name}.py": RIGHT_SEARCH.encode()}
    assert grade(suite_of(), files).score == 100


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


@pytest.mark.parametrize("mode", [0o755, 0o700], ids=["public", "private"])
@pytest.mark.parametrize("file", ["{}.py", "{}/__init__.py"])
def test_a_promised_package_is_found_wherever_it_is_installed(file, mode, tmp_path, monkeypatch):
    name = tmp_path.name  # A name of its own, as servers are kept by their packages' names.
    write_files(tmp_path, {file.format(name): "from math import inf", "unlisted.py": ""})
    tmp_path.chmod(mode)
    monkeypatch.syspath_prepend(tmp_path)
    using = f"import unlisted\nimport {name}\n" + RIGHT_SEARCH.replace("math.inf", f"{name}.inf")
    result = grade(replace(suite_of(), packages=(name,)), {"search.py": using.encode()})
    assert (result.score, [note.where.line for note in result.notes]) == (100, [1])
    assert ("user" in result.sandbox) == (os.geteuid() == 0 and mode == 0o755)


@pytest.mark.parametrize(
    "line", ["import importlib; importlib.invalidate_caches()", "import os; os.mkdir('numpy')"]
)
def test_a_promised_package_is_found_whatever_came_before(line):
    using = f"{line}\nimport numpy\n" + RIGHT_SEARCH.replace("math.inf", "numpy.inf")
    assert grade_source(using).score == 100


def test_a_promised_package_that_is_absent_is_our_fault():
    suite = replace(suite_of(), packages=("not_installed",))
    using = "import not_installed\n" + RIGHT_SEARCH.replace("math.inf", "not_installed.inf")
    result = grade(suite, {"search.py": using.encode()})
    assert (result.status, result.score) == ("error", None)
    assert "not_installed" in result.reason


def test_a_student_cannot_blame_a_package_that_works():
    result = grade_source("def minimax(game, state): raise ModuleNotFoundError('numpy')")
    assert (result.status, result.score) == ("graded", 0)
