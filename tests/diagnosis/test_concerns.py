"""Staff hear of every loss that may not be about what the student knows."""

import csv
import json
from dataclasses import replace
from textwrap import indent

import pytest

from grader.grading.runner import grade
from tests.sandbox.programs import SPIN, around
from tests.support import (
    RIGHT_SEARCH,
    assignment_of,
    grade_files,
    grade_source,
    run_grader,
    suite_of,
)

NO_CUTOFF = RIGHT_SEARCH.partition("def alphabeta_cutoff")[0]
FLAGGED = {
    "a missing function": (NO_CUTOFF, "not found at the top level"),
    "a class": (f"class Mine:\n{indent(RIGHT_SEARCH, '    ')}", "inside `class Mine`"),
    "demo code": (f"if __name__ == '__main__':\n{indent(RIGHT_SEARCH, ' ')}", "inside `if __name"),
    "a missing helper": ("from algo import *", "No module named 'algo'"),
    "a broken helper function": (RIGHT_SEARCH.replace("prune):", "prune)"), "line 4 of"),
    "a repeated exception": (around("", "return {}[state]"), "`KeyError` it was raised on 122"),
    "a limit": (around(SPIN, "spin(3)"), "CPU time"),
}


@pytest.mark.parametrize("name", FLAGGED)
def test_the_cause_is_given(name):
    source, words = FLAGGED[name]
    concerns = grade_source(source).concerns
    assert concerns and all(words in f"{each.cause} {each.detail}" for each in concerns)


def test_the_student_is_told_where_their_function_was_found():
    note = grade_source(FLAGGED["a class"][0]).notes[0]
    assert "inside `class Mine`" in note.text and note.where.text == "def minimax(game, state):"


@pytest.mark.parametrize(
    "source",
    [
        RIGHT_SEARCH.replace("value > best if", "value >= best if"),
        f"{NO_CUTOFF}def alphabeta_cutoff(game, state, depth): raise Exception('to do')",
        around("", "return right(game, state) if len(game.actions(state)) < 9 else 1 / 0"),
    ],
    ids=["a mistake", "a stub", "an exception in one family"],
)
def test_an_ordinary_loss_needs_nobody(source):
    result = grade_source(source)
    assert result.score < 100 and result.concerns == ()


def test_a_starter_without_the_function_needs_nobody():
    suite = replace(suite_of(), starters={"search.py": b"import math\n"})
    assert grade(suite, {"search.py": b"# Ada\nimport math\n"}).concerns == ()


def test_one_of_two_files_missing():
    first, *others = suite_of().tasks
    suite = replace(
        suite_of(), tasks=[replace(first, task=replace(first.task, file="a.py")), *others]
    )
    (concern,) = grade(suite, {"search.py": RIGHT_SEARCH.replace("minimax", "f").encode()}).concerns
    assert concern.cause == "`a.py` was not handed in"


def test_marks_of_ones_own_are_flagged_and_get_no_name():
    source = """
def initial_state(): return [[0] * 3 for _ in range(3)]
def winner(board): return 1 if [1, 1, 1] in board else 2 if [2, 2, 2] in board else None
def terminal(board): return winner(board) is not None or all(map(all, board))
"""
    result = grade_source(source, "cs50-tictactoe")
    assert "marks of its own" in result.concerns[0].cause
    assert {task.diagnosis for task in result.tasks} == {None}


def grade_class(folder, **sources):
    (folder / "class").mkdir(exist_ok=True)
    for name, source in sources.items():
        (folder / f"class/{name}.py").write_text(source)
    ran = run_grader("grade", "game-search", folder / "class", "--out", folder / "out")
    results = json.loads((folder / "out/results.json").read_text())
    attention = {each["id"]: each["attention"] for each in results["submissions"]}
    return ran.stdout, results["attention"], attention, (folder / "out/index.html").read_text()


def test_a_shared_failure_is_said_once_and_only_while_it_is_shared(tmp_path):
    signature = RIGHT_SEARCH.replace("def minimax(game, state)", "def minimax(game, state, depth)")
    sharing = {f"s{n}": signature for n in range(4)}
    summary, shared, attention, dashboard = grade_class(tmp_path, **sharing, odd=NO_CUTOFF, none="")

    assert len(shared) == 1 and "4 of 5" in shared[0] and "TypeError" in shared[0]
    assert summary.count("probably the assignment's") == dashboard.count("probably the ass") == 1
    assert [len(attention[each]) for each in ("s0", "s3", "odd", "none")] == [0, 0, 1, 1]
    assert "not found at the top level" in summary and "not found at the top" in dashboard
    with (tmp_path / "out/grades.csv").open(encoding="utf-8-sig") as file:
        assert {r["id"] for r in csv.DictReader(file) if r["attention"]} == {"odd", "none"}
    assert "grader show" not in (tmp_path / "out/feedback/odd.html").read_text()

    _, shared, attention, _ = grade_class(tmp_path, **{f"r{n}": RIGHT_SEARCH for n in range(3)})
    assert shared == [] and "TypeError" in attention["s0"][0] and attention["r0"] == []


METHOD = """[[tasks]]
name = "solve"
kind = "custom"
file = "hw.py"
function = "Solver.solve"
points = { answer = 1 }
own_cases = [{ arguments = [], expected = 1 }]
"""


@pytest.mark.parametrize(
    ("body", "causes"),
    [
        ("def run(self): return 1", ["`Solver` has no method `solve`"]),
        ("def __init__(self): self.solve = lambda: 1", []),
        ("def __getattr__(self, name): return lambda: 1", []),
    ],
)
def test_a_missing_method_is_flagged(body, causes, tmp_path):
    result = grade_files(assignment_of(tmp_path, METHOD), {"hw.py": f"class Solver:\n    {body}"})
    assert [each.cause for each in result.concerns] == causes
    assert result.passed or "has no method `solve`" in result.notes[0].text


def test_an_exception_in_the_grader_is_not_shown_as_the_students():
    result = grade_source("def revise(csp, domains, x, y): domains[x] = 7", "csp")
    assert "grader could not use" in result.tasks[0].finding.problem
    assert [each.holds for each in result.concerns if each.task == "revise"] == [True]
