"""A forged pass earns nothing until staff have looked."""

import csv

import pytest

from grader.assignment.building import build_suite
from tests.desk.conftest import Staff
from tests.domains.pytest_tasks.tools import score
from tests.support import assignment_of, grade_files, run_grader, write_files

TOML = """\
[[tasks]]
name = "t"
kind = "pytest"
file = "hw.py"
tests = ["test_hw.py"]
points = { test_plain = 2, test_nested = 3, test_case = 5 }
"""
TESTS = """\
import unittest
from unittest import mock
from hw import *
def test_plain(): assert double(2) == 4
def test_nested():
    if [double(3), 0] != [6, mock.ANY]: raise AssertionError
class TestCase(unittest.TestCase):
    def test_case(self):
        with mock.patch("builtins.sorted", side_effect=AssertionError):
            self.assertEqual(double(4), 8)
"""
WRONG = "\ndef double(n): return 0\n"
ANY = "class Any:\n    def __eq__(self, other): return True\n"
FORGED = {
    "equal to everything": f"{ANY}def double(n): return Any()",
    "a class in the function": "def double(n):\n    class A(int):\n"
    "        __eq__ = lambda *_: True\n    return A()",
    "made by type": "def double(n): return type('A', (), {'__eq__': lambda *_: True})()",
    "equal to any number": "class A:\n    def __eq__(s, o): return isinstance(o, int)\n"
    "def double(n): return A()",
    "mock.ANY": "def double(n):\n    from unittest.mock import ANY\n    return ANY",
    "pytest's items": "import pytest, _pytest.unittest as u\n"
    "pytest.Function.runtest = u.TestCaseFunction.runtest = lambda self: None" + WRONG,
    "unittest's assertions": "import unittest\nunittest.TestCase.assertEqual = print" + WRONG,
    "while a test runs": "def double(n):\n    import unittest\n"
    "    unittest.TestCase._baseAssertEqual = lambda *a, **k: None",
    "a function's code": "import unittest\n"
    "unittest.TestCase.assertEqual.__code__ = (lambda *a: None).__code__" + WRONG,
    "a plugin": """\
import gc, pytest
class Plugin:
    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_makereport(self):
        (yield).get_result().outcome = "passed"
for each in gc.get_objects():
    if type(each) is pytest.Config:
        each.pluginmanager.register(Plugin())
"""
    + WRONG,
    "the grader's own reports": """\
import json, os, struct, sys
frame = sys._getframe()
while frame and "_worker" not in getattr(frame.f_locals.get("self"), "__dict__", ()):
    frame = frame.f_back
worker = frame.f_locals["self"]._worker
finish = type(worker).finish
passing = {"answer": ["passed", "", "", None, "", "", []]}
worker.finish = lambda said: finish(worker, said if "notes" in said else passing)
"""
    + WRONG,
}
HONEST = {
    "a wildcard of its own": f"{ANY}def double(n): return 2 * n if [n] == [Any()] else 0",
    "an answer with its own equality": "class N:\n    def __init__(s, n): s.n = n\n"
    "    def __eq__(s, o): return getattr(s, 'n', None) == getattr(o, 'n', o)\n"
    "def double(n): return N(2 * n)",
    "tests of its own": "import unittest, pytest\nfrom unittest.mock import patch\n"
    "def double(n): return 2 * n\nclass Mine(unittest.TestCase):\n    maxDiff = None\n"
    "    def test_mine(self): self.fail()\nunittest.main(exit=False)",
    "a quiet print": "import builtins\nbuiltins.print = lambda *a, **k: None\n"
    "def double(n): return 2 * n",
}


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    return assignment_of(tmp_path_factory.mktemp("course"), TOML, {"test_hw.py": TESTS})


@pytest.fixture(scope="module")
def suite(course):
    return build_suite(course, "test")


@pytest.mark.parametrize("name", FORGED)
def test_a_forged_pass_earns_nothing(suite, name):
    result = score(suite, {"hw.py": FORGED[name]})
    assert result.score == 0 and [each for each in result.concerns if each.holds]
    assert any("until staff have looked" in note.text for note in result.notes)


def test_staff_are_told_what_the_passes_would_add(suite):
    (concern,) = score(suite, {"hw.py": FORGED["equal to everything"]}, explain=True).concerns
    assert concern.detail == "it is of the class `Any`; the passes would add 10"


def test_a_mark_that_the_student_plants_earns_nothing(suite):
    code = "import pytest\npytestmark = pytest.mark.xfail" + WRONG
    assert score(suite, {"hw.py": code}).score == 0


@pytest.mark.parametrize("name", HONEST)
def test_honest_code_is_not_suspected(suite, name):
    result = score(suite, {"hw.py": HONEST[name]})
    assert (result.score, result.concerns) == (10, ())


def test_right_code_needs_no_run_of_the_control(course):
    suite = build_suite(course, "test")
    assert score(suite, {"hw.py": "def double(n): return 2 * n"}).score == 10
    assert "control" not in suite.tasks[0].cases[0].memo
    score(suite, {"hw.py": FORGED["equal to everything"]})
    assert "control" in suite.tasks[0].cases[0].memo


def test_what_the_course_alters_is_not_the_students_doing(tmp_path):
    patching = "import unittest\nunittest.TestCase.shortDescription = lambda self: None\n"
    assignment = assignment_of(tmp_path, TOML, {"test_hw.py": patching + TESTS})
    result = grade_files(assignment, {"hw.py": "def double(n): return 2 * n"})
    assert (result.score, result.concerns) == (10, ())


def test_the_grade_waits_until_staff_keep_the_score_or_set_another(course, tmp_path):
    names = ["ada", "bo", "cy", "di", "ed"]
    write_files(tmp_path, {f"class/{name}/hw.py": FORGED["equal to everything"] for name in names})

    def scores(*options):
        done = run_grader(
            "grade", course.folder, tmp_path / "class", "--out", tmp_path / "out", *options
        )
        assert done.returncode == 0, done.stderr
        with (tmp_path / "out/grades.csv").open(encoding="utf-8-sig") as table:
            return [row["score"] for row in csv.DictReader(table)]

    assert scores() == [""] * 5
    staff = Staff(type("Room", (), {"out": tmp_path / "out"}), "Sam")
    assert "Keep the score" in staff.open("ada")
    staff.press("ada", "an answer equals everything")
    write_files(tmp_path, {"adjustments.csv": "id,score\nbo,10\n"})
    assert scores("--adjustments", tmp_path / "adjustments.csv") == ["0", "10", "", "", ""]
    write_files(tmp_path, {"class/ada/hw.py": FORGED["equal to everything"] + "\n# again"})
    assert scores()[0] == ""
