"""An instructor's own task, written as docs/own-tasks.md shows."""

import re

import pytest

from grader.assignment.building import build_suite
from grader.assignment.loading import load_assignment
from grader.core.errors import InputError
from grader.core.results import Student
from grader.grading.runner import grade
from grader.pages.page import render_page
from tests.support import ROOT, assignment_of, grade_files, grade_source, run_snippet, suite_of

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


@pytest.mark.parametrize(
    ("link", "words", "name", "ringed"),
    [
        ("setattr(x, up, None)", "has lost [3, 5, 6]", "rotation-drops-subtree", []),
        ("pass", "a cycle: 1 leads back to 2", "rotation-keeps-old-link", ["2", "2"]),
    ],
)
def test_a_broken_link_is_told_and_only_its_nodes_are_ringed(link, words, name, ringed, tmp_path):
    source = (ROOT / "submissions/red-black-tree/anouk/rbtree.py").read_text()
    source = source.replace("setattr(x, up, inner)", link)
    (task,) = grade_source(source, "red-black-tree").tasks
    finding = task.finding
    assert (words in finding.problem, task.diagnosis, finding.error) == (True, name, "")
    assert [node["label"] for node in finding.picture.data["nodes"] if node["marked"]] == ringed
    assignment = load_assignment("red-black-tree")
    complaint = run_snippet(finding.snippet, assignment, {"rbtree.py": source}, tmp_path).stderr
    assert re.search("AssertionError: .*" + ("cycle" if ringed else "lost"), complaint)


KNOWN = """[[tasks]]
name = "f"
kind = "custom"
file = "hw.py"
points = { answer = 1 }
[[tasks.own_cases]]
arguments = []
"""
EQUAL = """
from grader.custom import Checker
class Equal(Checker):
    def check(self, problem, answer):
        return {"answer": "No."} if answer != problem.expected else {}
"""


@pytest.mark.parametrize(
    ("expected", "answer", "score"),
    [
        ("{0, 8, 16}", "set([16, 8, 0])", 1),
        ("{'A': [{0, 8}]}", "{'A': [frozenset([8, 0])]}", 1),
        ("{0, 8, 16}", "[16, 0, 8]", 1),
        ("{0, 8}", "[0, 8, 8]", 0),
        ("{0, 8}", "{0}", 0),
        ("[8, 0]", "[0, 8]", 0),
        ("(None, 1)", "[None, 1]", 1),
    ],
)
def test_a_set_has_no_order(expected, answer, score, tmp_path):
    assignment = assignment_of(tmp_path, f'{KNOWN}expected_python = "{expected}"')
    assert grade_files(assignment, {"hw.py": f"def f(): return ({answer})"}).score == score


def test_a_checker_can_compare_a_set_with_a_set(tmp_path):
    toml = KNOWN.replace("points", 'checker = "checker.py"\npoints') + 'expected_python = "{0, 8}"'
    assignment = assignment_of(tmp_path, toml, {"checker.py": EQUAL})
    answers = "set([8, 0])", "{0}"
    assert [grade_files(assignment, {"hw.py": f"def f(): return {a}"}).score for a in answers] == [
        1,
        0,
    ]


def test_a_set_with_the_members_of_an_expected_list_is_flagged(tmp_path):
    assignment = assignment_of(tmp_path, KNOWN + "expected = [2, 1]")
    (concern,) = grade_files(assignment, {"hw.py": "def f(): return {1, 2}"}).concerns
    assert "as a set" in concern.cause
