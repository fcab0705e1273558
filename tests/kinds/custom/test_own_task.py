"""An instructor's own task, written as docs/own-tasks.md shows."""

import re

import pytest

from grader.assignment.building import build_suite
from grader.assignment.loading import load_assignment
from grader.errors import InputError
from grader.feedback.page import render_page
from grader.results import Student
from grader.runner import grade
from tests.support import ROOT, grade_source, suite_of

BLOCKS = re.findall(r"```\w+\n# (\S+)\n(.*?)```", (ROOT / "docs/own-tasks.md").read_text(), re.S)


def suite_from_the_docs(folder, file="", old="", new=""):
    for name, text in BLOCKS:
        assert name != file or old in text
        (folder / name).write_text(text.replace(old, new) if name == file else text)
    return build_suite(load_assignment(folder), "test")


def graded(suite, body):
    return grade(suite, {"sorting.py": f"def sort(items): {body}".encode()})


def test_the_documented_example_grades_and_shrinks(tmp_path):
    suite = suite_from_the_docs(tmp_path)
    assert graded(suite, "return tuple(sorted(items))").score == 10
    (task,) = graded(suite, "return sorted(set(items))").tasks
    first, second = eval(task.counterexample["arguments"][0])
    assert (first, task.passed) == (second, False)


@pytest.mark.parametrize(
    ("file", "old", "new", "complaint"),
    [
        ("problems.py", "dice.between(1, 5)", "1 / 0", r"problems.py, line \d+: ZeroDivisionError"),
        ("problems.py", "(Problems)", "", "exactly one subclass"),
        ("problems.py", "(items,), ", "items, ", "must be a tuple"),
        ("checker.py", "def check", "def chek", "checker.py: TypeError"),
        ("assignment.toml", '"checker.py"', '"absent.py"', "needs absent.py"),
        ("assignment.toml", '"checker.py"', '"problems.py"', "a file of its own"),
    ],
)
def test_a_fault_in_a_script_is_named(tmp_path, file, old, new, complaint):
    with pytest.raises(InputError, match=complaint):
        suite_from_the_docs(tmp_path, file, old, new)


@pytest.mark.parametrize(("old", "new"), [("answer ==", "answer[0] =="), ('"order"', '"ordr"')])
def test_a_fault_in_the_checker_is_never_a_students_grade(tmp_path, old, new):
    result = graded(suite_from_the_docs(tmp_path, "checker.py", old, new), "return 7")
    assert (result.status, result.score, "checker.py" in result.reason) == ("error", None, True)


def test_the_broken_red_black_tree_is_drawn():
    source = (ROOT / "submissions/red-black-tree/femi/rbtree.py").read_text()
    result = grade_source(source, "red-black-tree")
    nodes = result.tasks[0].finding.picture.data["nodes"]
    assert [(n["fill"], n["marked"]) for n in nodes] == [("black", 0), ("red", 0), ("red", 1)]
    assert "dashed ring" in render_page(suite_of("red-black-tree").about, Student("f"), result)
