"""What the sandbox or the course gets wrong is never the student's loss, and the reverse."""

import re

import pytest

from grader.assignment.building import build_suite
from tests.domains.pytest_tasks.tools import only, score, suite_in
from tests.support import assignment_of, linux_only, run_grader, write_files

TASK = '[[tasks]]\nname = "t"\nkind = "pytest"\nfile = "hw.py"\ntests = ["test_hw.py"]\n'
RIGHT = "def double(n):\n    return 2 * n\n"
OPENING = "import os, subprocess, sys, pytest, hw\ndef test_a(): assert hw.double(2) == 4\n"


def course(folder, tests, points="test_a = 5, test_b = 5", files=None, keys=""):
    toml = f"{TASK}points = {{ {points} }}\n{keys}"
    return suite_in(folder, toml, {"test_hw.py": tests, **(files or {})})


def name_of(scenario):
    return "test_" + re.sub(r"\W+", "_", scenario)


def course_of(folder, scenarios, keys=""):
    """One file with `test_a`, and with each scenario's `test_b` under the scenario's name."""
    tests = (test.replace("test_b", name_of(name)) for name, test in scenarios.items())
    return course(folder, OPENING + "\n".join(tests), '"*" = 10', keys=keys)


CANNOT_RUN = {
    "missing data": "def test_b(): assert hw.double(len(open('mazes/big.txt').read())) == 8",
    "missing data, after a fixture": "@pytest.fixture\ndef two(): return hw.double(1)\n"
    "def test_b(two): open('mazes/big.txt')",
    "a missing package": "def test_b():\n    hw.double(1)\n    import no_such_package",
    "a package that is not listed": "def test_b():\n    import numpy",
    "a missing fixture": "def test_b(mocker): pass",
    "a missing plugin": "@pytest.mark.asyncio\nasync def test_b(): assert hw.double(1) == 2",
    "a process": "def test_b(): subprocess.run([sys.executable, 'hw.py'], check=True)",
    "a process, after a call": "def test_b():\n    hw.double(1)\n    subprocess.run(['true'])",
    "a shell": "def test_b(): assert os.system('true') == 0",
    "a process, in a try": "def test_b():\n    try: out = subprocess.check_output(['true'])\n"
    "    except Exception:\n        out = None\n    assert out == b''",
    "multiprocessing": "def test_b(): __import__('multiprocessing').Process(target=int).start()",
    "a socket": "def test_b(): __import__('socket').socket().close()",
    "a mode": "def test_b(): os.chmod('hw.py', 0o644)",
}


@linux_only
def test_a_test_that_cannot_run_here_is_an_error(tmp_path):
    suite, names = course_of(tmp_path, CANNOT_RUN), list(map(name_of, CANNOT_RUN))
    # An error names five tests at most.
    for start in range(0, len(names), 5):
        some = names[start : start + 5]
        result = score(only(suite, "test_a", *some), {"hw.py": RIGHT})
        assert (result.status, result.score) == ("error", None)
        assert re.findall(r"`(test_\w+)`", result.reason) == some


@linux_only
@pytest.mark.parametrize(
    ("name", "words", "files"),
    [
        ("missing data", "mazes/big.txt", {}),
        ("a process", "starts a process", {}),
        ("a process", "starts a process", {"solution/hw.py": RIGHT}),
    ],
)
def test_verify_says_so(name, words, files, tmp_path):
    toml = TASK + "points = { test_a = 5, test_b = 5 }"
    write_files(
        tmp_path, {"assignment.toml": toml, "test_hw.py": OPENING + CANNOT_RUN[name]} | files
    )
    done = run_grader("verify", tmp_path)
    problems = [line for line in done.stdout.splitlines() if line.startswith("problem:")]
    assert done.returncode == 1 and len(problems) == 1 and words in problems[0]


def test_a_failure_in_pytest_itself_is_an_error(tmp_path):
    conftest = {"conftest.py": "def pytest_runtest_logstart(): raise KeyError"}
    result = score(course(tmp_path, OPENING, "test_a = 5", conftest), {"hw.py": RIGHT})
    assert result.status == "error" and "KeyError" in result.staff.faults[0]


def test_a_package_that_the_starter_lacks_is_an_error(tmp_path):
    engine = {"starter/engine.py": "import numpy\ndef two(): return int(numpy.sum([1, 1]))\n"}
    tests = OPENING + "import engine\ndef test_b(): assert hw.double(1) == engine.two()"
    result = score(course(tmp_path, tests, files=engine), {"hw.py": RIGHT})
    assert result.status == "error" and "numpy" in result.staff.faults[0]


@linux_only
def test_one_that_earns_no_points_is_no_error_and_is_mentioned(tmp_path):
    tests = OPENING + CANNOT_RUN["a process"] + "\ndef test_c(): assert hw.double(1) == 3"
    result = score(course(tmp_path / "a", tests, "test_a = 5"), {"hw.py": RIGHT})
    assert (result.score, result.passed, result.tasks[0].cases) == (5, True, 1)
    assert "`test_c` failed, which costs no points" in result.notes[0].text
    assert "test_b" not in result.notes[0].text
    (tmp_path / "class").mkdir()
    (tmp_path / "class/ada.py").write_text(RIGHT)
    done = run_grader("grade", tmp_path / "a", tmp_path / "class", "--out", tmp_path / "out")
    assert "no points are given for `test_b` and `test_c`" in done.stderr


def test_a_test_that_earns_no_points_still_prepares_for_the_next(tmp_path):
    tests = "import hw\nSEEN = []\ndef test_0(): SEEN.append(hw.double(1))\n"
    tests += "def test_a(): assert SEEN == [2]"
    assert score(course(tmp_path, tests, "test_a = 5"), {"hw.py": RIGHT}).score == 5


def test_tasks_that_share_a_file_keep_to_their_own_tests(tmp_path):
    other = TASK.replace('"t"', '"u"') + "points = { test_b = 3 }\n"
    tests = {"test_hw.py": "def test_a(): pass\ndef test_b(): assert 0"}
    assignment = assignment_of(tmp_path, TASK + "points = { test_a = 5 }\n" + other, tests)
    result = score(build_suite(assignment, "test"), {"hw.py": RIGHT})
    assert (result.score, result.notes) == (5, ())
    assert not [warning for kind in assignment.kinds() for warning in kind.warnings()]


LEFT_UNDONE = {
    "a file to write": "def test_b():\n    hw.double(1)\n    open('written.txt')",
    "a file to hand in": "def test_b(): open('answers.txt')",
    "a module to hand in": "def test_b(): import helper",
    "skipif": "@pytest.mark.skipif(not hasattr(hw, 'half'), reason='')\ndef test_b(): pass",
    "a skip for an answer": "def test_b():\n    if hw.double(0) == 0: pytest.skip()",
    "a skip for an error": "def test_b():\n    try: hw.half(2)\n    except: pytest.skip('to do')",
    "xfail": "def test_b():\n    if not hasattr(hw, 'half'): pytest.xfail()",
}


@pytest.fixture(scope="module")
def left_undone(tmp_path_factory):
    keys = 'other_files = ["answers.txt", "helper.py"]'
    return course_of(tmp_path_factory.mktemp("course"), LEFT_UNDONE, keys)


@pytest.mark.parametrize("name", LEFT_UNDONE)
def test_what_the_students_code_left_undone_is_their_loss(left_undone, name):
    result = score(only(left_undone, "test_a", name_of(name)), {"hw.py": RIGHT})
    assert (result.status, result.score) == ("graded", 5)


@linux_only
def test_honest_code_that_the_sandbox_stops_waits_for_staff(tmp_path):
    suite = course(tmp_path, OPENING + "def test_b(): assert hw.parallel()")
    code = "import subprocess\ndef parallel(): return subprocess.run(['true'])\n"
    result = score(suite, {"hw.py": RIGHT + code})
    assert result.score == 5 and [each.cause for each in result.concerns if each.holds]


def test_the_points_of_a_skipped_criterion_go_to_the_others(tmp_path):
    tests = OPENING + "def test_b(): pytest.skip()\ndef test_c(): assert hw.double(3) == 6"
    suite = course(tmp_path, tests, "test_a = 1, test_b = 7, test_c = 2")
    assert score(suite, {"hw.py": RIGHT}).score == 10
    result = score(suite, {"hw.py": "def double(n): return 4"}, explain=True)
    assert (result.score, result.max_score, result.tasks[0].max_score) == (3.33, 10, 10)
    assert "test_c" in result.tasks[0].finding.problem


def test_if_every_test_is_skipped_there_is_no_grade(tmp_path):
    suite = course(tmp_path, "import pytest\ndef test_a(): pytest.skip()", "test_a = 1")
    assert score(suite, {"hw.py": RIGHT}).status == "error"


MISSING = """\
import inspect, unittest, pytest, hw
from hw import double, solve, Node
SEARCHES = {"solve": hw.solve}
class Leaf(Node): pass
def rejects(n):
    try: solve(n)
    except Exception: return True
@pytest.fixture
def solver(): return solve
def test_a(): assert double(2) == 4
@pytest.mark.parametrize("f", [double, solve])
def test_b(f): assert callable(f)
def test_callable(): assert callable(solve)
def test_class(): assert inspect.isclass(Node)
def test_subclass(): assert inspect.isclass(Leaf)
def test_attribute(): assert hasattr(hw, "solve")
def test_fixture(solver): assert solver is not None
def test_helper(): assert rejects(-1)
def test_raises():
    with pytest.raises(Exception): solve(-1)
def test_table():
    with pytest.raises(Exception): SEARCHES["solve"](-1)
class TestCase(unittest.TestCase):
    def helper(self): return callable(solve)
    def test_method(self): self.assertTrue(self.helper())
"""


def test_a_function_that_was_never_written_passes_nothing(tmp_path):
    result = score(course(tmp_path, MISSING, '"*" = 12'), {"hw.py": RIGHT})
    passed = [name for name, ok in result.tasks[0].criteria["*"].families.items() if ok]
    assert passed == ["test_a", "test_b[double]"]


def test_options_of_plugins_that_only_report_are_ignored(tmp_path):
    ini = {"setup.cfg": "[tool:pytest]\naddopts = -x -n auto --cov=hw --cov-report term -v\n"}
    suite = course(tmp_path, OPENING + "def test_b(): assert hw.double(3) == 6", files=ini)
    assert score(suite, {"hw.py": "def double(n): return 6"}).score == 5


def test_a_slow_import_has_its_own_time(tmp_path):
    limits = "limits = { cpu_seconds = 0.3, load_cpu_seconds = 5 }"
    suite = course(tmp_path, OPENING, "test_a = 5", keys=limits)
    slow = "import time\nend = time.time() + 0.6\nwhile time.time() < end: pass\n"
    assert score(suite, {"hw.py": slow + RIGHT}).score == 5


def test_a_test_that_ends_pytest_costs_only_itself(tmp_path):
    tests = "import hw\ndef test_a(): hw.leave()\ndef test_b(): assert hw.double(2) == 4"
    suite = course(tmp_path, tests)
    for leaving in ("__import__('pytest').exit('')", "raise KeyboardInterrupt"):
        code = {"hw.py": f"{RIGHT}def leave(): {leaving}"}
        assert score(suite, code).score == 5


def test_a_copy_of_the_tests_in_the_submission_is_not_the_students_code(tmp_path):
    tests = OPENING + "def test_b(): pytest.skip()"
    handed_back = {"hw.py": RIGHT, "test_hw.py": tests}
    result = score(course(tmp_path, tests), handed_back)
    assert (result.score, list(result.staff.sources)) == (10, ["hw.py"])


@pytest.mark.parametrize("key", ["tests", "hidden_tests"])
def test_a_demo_that_hangs_in_the_courses_code_is_skipped(key, tmp_path):
    toml = TASK.replace("\ntests", f"\n{key}") + "points = { test_a = 5 }\n"
    files = {
        "test_hw.py": "import api, hw\ndef test_a(): assert hw.double(2) == 4",
        "api.py": "def play(): [sum(range(10**6)) for _ in range(2000)]",
    }
    suite = suite_in(tmp_path, toml + "limits = { load_cpu_seconds = 0.7 }", files)
    result = score(suite, {"hw.py": f"import api\napi.play()\n{RIGHT}"})
    assert result.score == 5
    assert [note.text[:34] for note in result.notes] == ["Line 2 of `hw.py` used more than i"]


def test_other_files_are_put_in_their_folder_and_missed_aloud(tmp_path):
    tests = OPENING + "def test_b(): from lib import helper"
    suite = course(tmp_path, tests, keys='other_files = ["lib/helper.py"]')
    assert score(suite, {"hw.py": RIGHT, "helper.py": ""}).score == 10
    result = score(suite, {"hw.py": RIGHT})
    assert result.score == 5 and "`lib/helper.py` was not handed in" in result.concerns[0].cause
    assert result.notes[0].text == "`lib/helper.py` was not handed in."


def test_a_key_of_no_points_leaves_its_tests_out(tmp_path):
    suite = course(tmp_path, OPENING + CANNOT_RUN["a missing fixture"], '"*" = 4, test_b = 0')
    result = score(suite, {"hw.py": RIGHT})
    assert (result.score, list(result.tasks[0].criteria), result.notes) == (4, ["*"], ())


def test_a_timeout_of_the_courses_own_raises_the_limit(tmp_path):
    tests = "LONG = 20\ndef timeout(s): return lambda f: f\n@timeout(LONG)\ndef test_a(): pass"
    assert course(tmp_path, tests, "test_a = 1").tasks[0].task.limits.cpu_seconds == 21


def test_a_script_that_is_fed_as_it_is_imported_gets_no_note(tmp_path):
    tests = (
        "from unittest.mock import patch\nwith patch('builtins.input', return_value='4'):\n"
        "    import hw\ndef test_a(): assert hw.TWICE == 8"
    )
    result = score(course(tmp_path, tests, "test_a = 5"), {"hw.py": "TWICE = 2 * int(input())"})
    assert (result.score, result.notes) == (5, ())
