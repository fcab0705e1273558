"""`pytest --assignment`, run as a student or an editor runs it."""

import re
import sys

import pytest
from junitparser import Error, Failure, JUnitXml

from tests.kit.tools import (
    RIGHT_QUEENS,
    SMALL_ASSIGNMENT,
    WRONG_SEARCH,
    run,
    small_assignment,
)
from tests.support import RIGHT_SEARCH, write_files

SMALL = ("--assignment=../small",)
TESTS = ["search.py::minimax::value", "search.py::minimax::move", "nqueens.py::solve::board"]
SPY = """\
import pytest, sys
def pytest_collection_finish(session):
    print("guards", {mark.args[0] for i in session.items for mark in i.iter_markers("timeout")})
def pytest_unconfigure():
    of_interest = ("grader", "pydantic", "search")
    print("loaded", sorted(name for name in sys.modules if name.startswith(of_interest)))
"""


@pytest.fixture
def work(tmp_path):
    small_assignment(tmp_path / "small")
    files = {"search.py": WRONG_SEARCH, "nqueens.py": RIGHT_QUEENS, "conftest.py": SPY}
    return write_files(tmp_path / "my work", files)


def run_pytest(folder, *arguments, **variables):
    """Plugins are named, so that this works whether or not the entry point is installed."""
    plugins = ("-p", "grader.pytest_plugin", "-p", "timeout", "-p", "no:cacheprovider")
    variables = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTEST_ADDOPTS": "", **variables}
    return run(sys.executable, "-m", "pytest", *plugins, *arguments, cwd=folder, **variables)


def outcomes(folder, *arguments, **variables):
    done = run_pytest(folder, *arguments, "--junitxml", "../report.xml", **variables)
    (suite,) = JUnitXml.fromfile(str(folder.parent / "report.xml"))
    return done, {case.name: [type(each) for each in case.result] for case in suite}


def listed(done):
    return sorted(re.findall(r"(?m)^\S+::\S+$", done.stdout))


def test_without_the_option_it_does_and_imports_nothing(work):
    done = run_pytest(work)
    assert done.returncode == pytest.ExitCode.NO_TESTS_COLLECTED
    assert "loaded ['grader', 'grader.pytest_plugin']" in done.stdout


def test_it_lists_a_test_per_task_and_criterion_without_running_any(work):
    write_files(work, {"test_mine.py": "def test_mine(): pass"})
    done = run_pytest(work, *SMALL, "--collect-only", "-q")
    assert listed(done) == sorted([*TESTS, "test_mine.py::test_mine"])
    assert "grader.grading.runner" not in done.stdout
    assert "guards {1800}" in done.stdout


def test_a_bundled_assignment_is_found_by_name_whatever_testpaths_says(work):
    write_files(work, {"pytest.ini": "[pytest]\ntestpaths = tests\ntimeout = 9", "tests/a.txt": ""})
    done = run_pytest(work, "--assignment", "game-search", "--collect-only", "-q")
    assert "search.py::alphabeta::pruning" in listed(done)
    assert len(listed(done)) == 8
    assert "guards set()" in done.stdout


def test_one_check_gives_every_verdict_and_its_explanation(work):
    counting = (
        "def pytest_runtestloop():\n"
        "    import grader.grading.runner as runner\n"
        "    grade = runner.grade\n"
        "    runner.grade = lambda *given: print('graded once') or grade(*given)\n"
    )
    write_files(work, {"conftest.py": counting})
    done, results = outcomes(work, *SMALL, "-s")
    assert done.returncode == 1
    assert results == {"value": [Failure], "move": [Failure], "board": []}
    assert done.stdout.count("graded once") == 1
    assert "Game([" in done.stdout
    assert "pytest_plugin.py" not in done.stdout


def test_an_editor_can_rerun_one_test_and_the_file_is_never_imported(work):
    write_files(work, {"search.py": RIGHT_SEARCH})
    done, results = outcomes(work, *SMALL, TESTS[1])
    assert (done.returncode, results) == (0, {"move": []})
    assert "'search'" not in done.stdout


def test_the_work_can_be_elsewhere(work):
    write_files(work, {"old/first try.py": RIGHT_SEARCH})
    _, results = outcomes(work, *SMALL, "--assignment-work=old/first try.py")
    assert results == {"value": [], "move": [], "board": [Failure]}


def test_absent_work_fails(work):
    empty = write_files(work.with_name("empty"), {"notes.txt": ""})
    done, results = outcomes(empty, *SMALL)
    assert results == {"value": [Failure], "move": [Failure], "board": [Failure]}
    assert "nothing to check" in done.stdout


def test_a_grader_fault_is_an_error_and_not_a_failure(work):
    small_assignment(work.with_name("small"), SMALL_ASSIGNMENT.replace("numpy", "not_installed"))
    write_files(work, {"search.py": f"import not_installed\n{WRONG_SEARCH}"})
    done, results = outcomes(work, *SMALL)
    assert results == {"value": [Error], "move": [Error], "board": [Error]}
    assert "no fault of yours" in done.stdout


@pytest.mark.skipif(sys.platform == "win32", reason="there, a timeout ends all of pytest")
def test_the_outer_guard_stops_a_stuck_check_for_good(work):
    stuck = (
        "def pytest_runtestloop():\n"
        "    import grader.grading.runner, time\n"
        "    grader.grading.runner.grade = lambda *given: time.sleep(20)\n"
    )
    write_files(work, {"conftest.py": stuck})
    done, results = outcomes(work, *SMALL, "--timeout", "0.5")
    assert results == {"value": [Error], "move": [Error], "board": [Error]}
    assert "Timeout" in done.stdout
    assert "stopped before it finished" in done.stdout


def test_it_works_when_pytest_rewrites_the_graders_assertions(work):
    """As pytest does when the grader is installed from a wheel."""
    write_files(work, {"conftest.py": "import pytest\npytest.register_assert_rewrite('grader')"})
    _, results = outcomes(work, *SMALL, PYTHONDONTWRITEBYTECODE="1")
    assert results == {"value": [Failure], "move": [Failure], "board": []}


def test_an_unknown_assignment_is_a_usage_error(work):
    done = run_pytest(work, "--assignment", "game-serch")
    assert done.returncode == pytest.ExitCode.USAGE_ERROR
    assert "game-search" in done.stderr
