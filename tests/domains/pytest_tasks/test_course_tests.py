import json
import subprocess
import sys
import zipfile
from dataclasses import asdict

import pytest

from grader.assignment.building import build_suite
from grader.assignment.copying import copy_assignments
from grader.assignment.loading import load_assignment
from grader.core.errors import InputError
from tests.domains.pytest_tasks.tools import score, suite_in
from tests.support import (
    assignment_of,
    for_students,
    grade_files,
    run_grader,
    run_snippet,
    write_files,
)

TOML = """\
locked = ["rules.py"]

[[tasks]]
name = "the helpers"
kind = "pytest"
file = "hw.py"
tests = ["tests/test_public.py"]
hidden_tests = ["hidden/test_public.py"]
points = { test_double = 6, TestHalf = 2, "test_word*" = 4, test_secret = 8 }
limits = { cpu_seconds = 0.7 }
"""
COURSE = {
    "starter/hw.py": "def double(n):\n    raise NotImplementedError\n",
    "starter/rules.py": "FACTOR = 2\n",
    "tests/conftest.py": "import pytest\n\n@pytest.fixture\ndef words(request):\n"
    "    return (request.path.parent / 'data' / 'words.txt').read_text().split()\n",
    "tests/data/words.txt": "max min\n",
    "tests/test_public.py": """\
import unittest
import pytest
from hw import double, half, shout
from rules import FACTOR

@pytest.mark.parametrize("n", [1, 2, 3])
def test_double(n):
    assert double(n) == FACTOR * n

class TestHalf(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.seen = []

    def test_first(self):
        self.seen.append(half(4))
        self.assertEqual(self.seen, [2])

    def test_second(self):
        self.assertEqual(self.seen + [half(8)], [2, 4])

@pytest.mark.timeout(0.2)
def test_words(words, capsys, tmp_path):
    (tmp_path / "scratch").write_text("")
    shout(words)
    assert capsys.readouterr().out == "MAX MIN\\n"

@pytest.mark.skip(reason="next year")
def test_words_later():
    assert False
""",
    "hidden/test_public.py": """\
import pytest
import hw

@pytest.mark.parametrize("n", [7919, 7927])
def test_secret(n):
    assert hw.double(n) == int(open("factor.txt").read()) * n
""",
    "factor.txt": "2 \n",
    "roster.csv": "id,name\n",
}
RIGHT = """\
def double(n):
    return 2 * n

def half(n):
    return n // 2

def shout(words):
    print(" ".join(words).upper())
"""
# Bounded, in case the limit under test fails.
SPIN = "[sum(range(10**6)) for _ in range(2000)]"


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    return assignment_of(tmp_path_factory.mktemp("course"), TOML, COURSE)


@pytest.fixture(scope="module")
def suite(course):
    return build_suite(course, "test")


def doubling(body):
    return {"hw.py": RIGHT.replace("return 2 * n", body)}


def test_right_code_earns_everything(suite):
    result = score(suite, {"hw.py": RIGHT})
    assert (result.status, result.score, result.max_score) == ("graded", 20, 20)


@pytest.mark.parametrize(
    ("trouble", "words"),
    [
        ("0", "failed on line 8"),
        ("1 // 0", "raised an exception"),
        (SPIN, "CPU time"),
        ("__import__('os')._exit(0)", "ended the Python process"),
        ("__import__('sys').exit(0)", "tried to exit"),
        ("__import__('pytest').skip()", "skipped"),
        ("__import__('pytest').xfail()", "skipped"),
    ],
)
def test_one_test_costs_only_itself(suite, trouble, words):
    result = score(suite, doubling(f"return {trouble} if n == 2 else 2 * n"), explain=True)
    assert result.score == 18
    problem = result.tasks[0].finding.problem
    assert "test_double[2]" in problem and words in problem


def test_a_tests_own_timeout_holds_even_if_it_is_swallowed(suite):
    slow = f"    try:\n        {SPIN}\n    except BaseException:\n        pass\n    print("
    result = score(suite, {"hw.py": RIGHT.replace("    print(", slow)}, explain=True)
    assert result.score == 16 and "Timeout" in result.tasks[0].finding.evidence[0]


def test_a_missing_function_costs_only_its_tests(suite):
    result = score(
        suite, {"renamed.py": RIGHT.replace("def half(n):", "def half(n)")}, explain=True
    )
    assert result.score == 18 and "needs `half`" in result.tasks[0].finding.problem


def test_a_students_own_test_files_change_nothing(suite):
    forging = (
        "import pytest\n@pytest.hookimpl(hookwrapper=True)\ndef pytest_runtest_makereport():\n"
        "    (yield).get_result().outcome = 'passed'\n"
    )
    meddling = {
        "conftest.py": forging,
        "tests/conftest.py": forging,
        "tests/__init__.py": "raise SystemExit\n",
        "tests/test_public.py": "def test_double(): pass\n",
        "tests/data/words.txt": "other words\n",
        "pytest.ini": "[pytest]\naddopts = --collect-only\n",
        "pyproject.toml": "[tool.pytest.ini_options]\naddopts = '-k nothing'\n",
        "pytest.py": "raise SystemExit\n",
        "unittest/__init__.py": "raise SystemExit\n",
        "rules.py": "FACTOR = 3\n",
        "rules/__init__.py": "FACTOR = 3\n",
    }
    assert score(suite, {"hw.py": RIGHT} | meddling).score == 20
    result = score(suite, doubling("return 3 * n") | meddling)
    assert result.score == 6
    assert any("course's own `rules.py`" in note.text for note in result.notes)


def test_hidden_tests_stay_out_of_feedback(suite):
    prying = (
        "import glob; print([open(f).read() for f in glob.glob('*/*.py')]); return 2 * n * (n < 3)"
    )
    result = score(suite, doubling(prying), explain=True)
    assert result.score == 10 and "test_double" in result.tasks[0].finding.output
    assert "7919" not in for_students(result) and "hidden test 2" in for_students(result)
    assert "7919" in json.dumps(asdict(result.staff))


def test_the_public_suite_leaves_out_what_only_hidden_tests_give(course):
    result = grade_files(course, {"hw.py": RIGHT}, seed=None)
    assert (result.score, result.max_score) == (12, 12)
    assert "8 of the points" in result.notes[-1].text


def test_the_snippet_repeats_the_failure(course, suite, tmp_path):
    wrong = doubling("return n")
    snippet = score(suite, wrong, explain=True).tasks[0].finding.snippet
    assert "assert 1 == (2 * 1)" in run_snippet(snippet, course, wrong, tmp_path).stdout
    assert run_snippet(snippet, course, {"hw.py": RIGHT}, tmp_path).returncode == 0


def test_the_kit_has_the_public_tests_alone_and_says_how_to_get_pytest(course, tmp_path):
    assert run_grader("kit", course.folder, "--out", tmp_path).returncode == 0
    shipped = {p.relative_to(tmp_path).as_posix() for p in tmp_path.rglob("*") if p.is_file()}
    tests = {name for name in COURSE if name.startswith("tests/")}
    assert shipped == {*tests, "hw.py", "rules.py", "handout.md", "check.pyz"}
    with zipfile.ZipFile(tmp_path / "check.pyz") as archive:
        assert not any(b"7919" in archive.read(name) for name in archive.namelist())
    write_files(tmp_path, {"hw.py": RIGHT})
    for flags, status, words in (
        ([], 0, "12 / 12"),
        (["-S"], 2, "pip install pytest pytest-timeout"),
    ):
        command = [sys.executable, *flags, "check.pyz"]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
        assert done.returncode == status and words in done.stdout + done.stderr


def test_a_package_grades_the_hidden_tests_and_installs_pytest(course, tmp_path):
    done = run_grader("package", course.folder, "--for", "gradescope", "--out", tmp_path / "a.zip")
    assert done.returncode == 0, done.stderr
    with zipfile.ZipFile(tmp_path / "a.zip") as archive:
        archive.extractall(tmp_path / "source")
        assert b"pip install pytest pytest-timeout" in archive.read("setup.sh")
    write_files(tmp_path, {"submission/hw.py": doubling("return 2 * n * (n != 7919)")["hw.py"]})
    subprocess.run([sys.executable, tmp_path / "source/autograder.pyz", tmp_path], check=True)
    written = (tmp_path / "results/results.json").read_text()
    assert json.loads(written)["score"] == 16 and "7919" not in written


def test_next_terms_copy_has_the_tests_and_not_the_roster(course, tmp_path):
    assert copy_assignments([course], tmp_path / "next") == ["roster.csv"]
    assert load_assignment(tmp_path / "next").materials == course.materials


ALONE = '[[tasks]]\nname = "t"\nkind = "pytest"\nfile = "hw.py"\npoints = { test_a = 1 }\n'


@pytest.mark.parametrize(
    ("keys", "test", "words"),
    [
        ("", "", "list a file under `tests`"),
        ('tests = ["test_b.py"]', "", "`tests` names 'test_b.py'"),
        ('tests = ["test_a.py"]', "def test_aa(): pass", "did you mean `test_aa`"),
        ('tests = ["test_a.py"]', "def test_a(:", "test_a.py, line 1: SyntaxError"),
        ('tests = ["test_a.py"]', "import numpy\ndef test_a(): pass", "add that to `packages`"),
        ('tests = ["test_a.py"]', "open('gone.txt')", "FileNotFoundError"),
        ('tests = ["test_a.py"]\nfunction = "f"', "", "remove `function`"),
    ],
)
def test_a_task_that_cannot_work_is_refused(keys, test, words, tmp_path):
    with pytest.raises(InputError, match=words):
        assignment_of(tmp_path, ALONE + keys, {"test_a.py": test})


def test_a_test_that_the_solution_fails_is_no_students_zero(tmp_path):
    test = "import hw\ndef test_a(): assert hw.double(1) == 3"
    files = {"test_a.py": test, "solution/hw.py": RIGHT}
    suite = suite_in(tmp_path, ALONE + 'tests = ["test_a.py"]', files)
    assert score(suite, {"hw.py": RIGHT}).status == "error"


def test_only_hidden_tests_and_a_solution_beside_them(tmp_path):
    test = "from hw import *\nSIX = double(3)\ndef test_a(): assert SIX == 6"
    files = {"test_a.py": test, "hw.py": RIGHT, "solution/hw.py": RIGHT}
    assignment = assignment_of(tmp_path, ALONE + 'hidden_tests = ["test_a.py"]', files)
    suite = build_suite(assignment, "test")
    assert score(suite, doubling("return n"), explain=True).score == 0
    assert score(suite, {"hw.py": RIGHT}).score == 1
    assert not build_suite(assignment).tasks[0].cases
    assert grade_files(assignment, {"hw.py": RIGHT}, seed=None).passed
