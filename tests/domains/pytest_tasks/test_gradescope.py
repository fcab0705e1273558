"""An autograder that was written for Gradescope gives the grade that it gave there."""

import json
import subprocess
import sys
import zipfile

import pytest

from grader.assignment.building import build_suite
from grader.assignment.copying import copy_assignments
from grader.assignment.loading import load_assignment
from grader.core.errors import InputError
from tests.domains.pytest_tasks.tools import score, suite_in
from tests.support import assignment_of, for_students, grade_files, run_grader, write_files

AUTOGRADER = {
    "run_autograder": "#!/usr/bin/env bash\n"
    "cp /autograder/submission/hw.py /autograder/source/hw.py\n"
    "cd /autograder/source\npython3 run_tests.py\n",
    "run_tests.py": """\
import unittest
from gradescope_utils.autograder_utils.json_test_runner import JSONTestRunner
if __name__ == "__main__":
    suite = unittest.defaultTestLoader.discover("tests")
    with open("results.json", "w") as f:
        JSONTestRunner(visibility="visible", stream=f).run(suite)
""",
    "requirements.txt": "gradescope-utils>=0.3.1\nnumpy\n",
    "model.py": "def twice(n): return n + n  # MODEL\n",
    "tests/__init__.py": "",
    "tests/test_hw.py": """\
import unittest
from gradescope_utils.autograder_utils.decorators import *
from model import twice
import hw

BIG = 7351  # for the hidden test


class TestDouble(unittest.TestCase):
    def setUp(self):
        self.small = 2
        self.large = 9173

    @weight(1)
    @number("1.10")
    def test_small(self):
        self.assertEqual(hw.double(self.small), 4)

    @weight(2.5)
    @number("1.9")
    def test_three(self):
        self.assertEqual(hw.double(3), 6)

    # Nobody gets 14702 by luck.
    @weight(4)
    @visibility("hidden")
    def test_big(self):
        self.assertEqual(hw.double(BIG), twice(BIG))

    @visibility("after_published")
    @weight(1)
    def test_large(self):
        self.assertEqual(hw.double(self.large), 18346)

    @weight(2)
    @hide_errors("Try a negative number.")
    def test_negative(self):
        self.assertEqual(hw.double(-5113), -10226)

    @partial_credit(10)
    def test_part(self, set_score=None):
        set_score(sum(hw.double(n) == 2 * n for n in range(10)))

    @partial_credit(3)
    def test_then_fails(self, set_score=None):
        set_score(1)
        self.assertEqual(hw.double(5), 10)
        set_score(3)

    @partial_credit(2)
    def test_sets_nothing(self, set_score=None):
        self.assertEqual(hw.double(6), 12)

    @partial_credit(0)
    def test_bonus(self, set_score=None):
        set_score(getattr(hw, "BONUS", 0))

    def test_no_weight(self):
        self.assertEqual(hw.double(7), 14)

    @weight(50)
    @unittest.skip("next year")
    def test_skipped(self):
        self.fail()

    @weight(50)
    @leaderboard("speed")
    def test_board(self, set_leaderboard_value=None):
        set_leaderboard_value(1)
""",
}
SOLUTIONS = {
    "right": "def double(n): return 2 * n",
    "small numbers only": "def double(n): return 2 * n if 0 <= n < 5 else 0",
    "constant": "def double(n): return 4",
    "raises": "def double(n): return 2 * n + 0 // (n - 5)",
    "a bonus": "BONUS = 1.5\ndef double(n): return 2 * n",
    "a penalty": "BONUS = -2\ndef double(n): return 2 * n",
}
SECRETS = ("7351", "14702", "9173", "18346", "5113", "MODEL", "test_big", "test_large")


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    return load_assignment(write_files(tmp_path_factory.mktemp("autograder"), AUTOGRADER))


@pytest.fixture(scope="module")
def suite(course):
    return build_suite(course, "test")


@pytest.mark.parametrize("name", SOLUTIONS)
def test_the_score_is_that_of_gradescopes_own_runner(suite, name, tmp_path):
    write_files(tmp_path, {**AUTOGRADER, "hw.py": SOLUTIONS[name]})
    subprocess.run([sys.executable, "-B", "run_tests.py"], cwd=tmp_path, check=True)
    theirs = json.loads((tmp_path / "results.json").read_text())
    result = score(suite, {"hw.py": SOLUTIONS[name]}, explain=True)
    assert result.score == theirs["score"]
    ours = [(each.score, each.max_score) for each in result.tasks[0].criteria.values()]
    assert sorted(ours) == sorted(
        (t.get("score", 0), t.get("max_score", 0)) for t in theirs["tests"]
    )
    assert not any(secret in for_students(result) for secret in SECRETS)


def test_tests_are_in_the_order_of_their_numbers(course):
    assert list(course.tasks[0][1].points)[:2] == ["1.9 test_three", "1.10 test_small"]
    assert (course.about.max_score, course.packages) == (25.5, ("numpy",))


def test_a_hidden_error_shows_its_message_and_partial_credit_its_score(suite):
    result = score(suite, {"hw.py": SOLUTIONS["small numbers only"]}, explain=True)
    assert "`TestDouble::test_negative` failed: Try a negative number." in for_students(result)
    assert "gave 5 of its 10 points" in result.tasks[0].finding.problem


def test_the_kit_has_the_visible_tests_and_nothing_of_the_others(course, tmp_path):
    assert run_grader("kit", course.folder, "--out", tmp_path).returncode == 0
    texts = [path.read_text() for path in tmp_path.rglob("*.*") if path.suffix != ".pyz"]
    with zipfile.ZipFile(tmp_path / "check.pyz") as archive:
        texts += [archive.read(n).decode("latin-1") for n in archive.namelist() if "/data/" in n]
    assert [secret for secret in SECRETS if any(secret in text for text in texts)] == []
    write_files(tmp_path, {"hw.py": SOLUTIONS["right"]})
    done = subprocess.run(
        [sys.executable, "check.pyz"], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.returncode == 0 and "18.5 / 18.5" in done.stdout


def test_the_runners_own_visibility_is_the_default(tmp_path):
    hiding = {"run_tests.py": AUTOGRADER["run_tests.py"].replace('"visible"', '"after_published"')}
    assignment = load_assignment(write_files(tmp_path, AUTOGRADER | hiding))
    assert assignment.materials["tests"].public == {}
    assert grade_files(assignment, {"hw.py": SOLUTIONS["right"]}).score == 25.5


def test_an_assignment_names_the_folder_and_is_copied_with_it(tmp_path):
    toml = '[[tasks]]\nname = "t"\nkind = "pytest"\nfile = "hw.py"\ntests = ["autograder"]\n'
    files = {f"autograder/{name}": text for name, text in AUTOGRADER.items()}
    copy_assignments([assignment_of(tmp_path / "a", toml, files)], tmp_path / "b")
    assert grade_files(load_assignment(tmp_path / "b"), {"hw.py": SOLUTIONS["right"]}).score == 25.5


def test_a_new_assignment_gets_the_settings_that_the_folder_implies(course, tmp_path):
    copy_assignments([course], tmp_path / "next")
    assert load_assignment(tmp_path / "next").tasks == course.tasks


def test_a_weighted_test_can_be_left_out(tmp_path):
    toml = '[[tasks]]\nname = "t"\nkind = "pytest"\nfile = "hw.py"\ntests = ["tests"]\n'
    assignment = assignment_of(tmp_path, toml + "points = { test_part = 0 }", AUTOGRADER)
    assert (
        grade_files(assignment, {"hw.py": SOLUTIONS["right"]}).score
        == assignment.about.total
        == 15.5
    )


def test_points_are_shared_by_weight(tmp_path):
    toml = '[[tasks]]\nname = "t"\nkind = "pytest"\nfile = "hw.py"\ntests = ["tests"]\n'
    suite = suite_in(tmp_path, toml + 'points = { "test_[st][mh]*" = 13 }', AUTOGRADER)
    assert score(suite, {"hw.py": SOLUTIONS["constant"]}).score == 4


FILES_TEST = """\
import unittest
from gradescope_utils.autograder_utils.decorators import weight
from gradescope_utils.autograder_utils.files import check_submitted_files
import helper, hw
class TestFiles(unittest.TestCase):
    @weight(1)
    def test_code(self): self.assertEqual(check_submitted_files(["hw.py", "helper.py"]), [])
    @weight(2)
    def test_report(self): self.assertEqual(check_submitted_files(["report.pdf"]), [])
    @weight(4)
    def test_paths(self):
        word = open("/autograder/source/word.txt").read()
        self.assertIn(word, open("/autograder/submission/hw.py").read())
        self.assertEqual(hw.double(1), 2)
"""


def test_submitted_files_are_those_that_the_student_handed_in(tmp_path):
    files = {
        "run_autograder": "cp /autograder/submission/* /autograder/source/\n",
        "tests/test_files.py": FILES_TEST,
        "word.txt": "double",
    }
    suite = build_suite(load_assignment(write_files(tmp_path, files)), "test")
    code = {"work/hw.py": SOLUTIONS["right"], "work/helper.py": ""}
    assert score(suite, code).score == 5
    assert score(suite, code | {"work/report.pdf": "%PDF"}).score == 7


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"run_autograder": "", "tests/test_a.py": "def test_a(): pass"}, "which Python file"),
        ({"run_autograder": "cp hw.py hw2.py"}, "makes Python files of its own"),
        (
            {"run_autograder": "", "tests/test_a.py": "import hw\ndef test_a(): pass"},
            "add `points`",
        ),
    ],
)
def test_a_folder_that_does_not_say_enough_is_refused(files, words, tmp_path):
    with pytest.raises(InputError, match=words):
        load_assignment(write_files(tmp_path, files))
