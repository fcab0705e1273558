"""What `grader kit` and `grader verify` find wrong with an assignment."""

import pytest

from grader.assignment.checks import find_problems, find_warnings
from grader.assignment.copying import copy_assignments
from grader.assignment.handout import render_handout
from grader.assignment.loading import load_assignment
from grader.core.errors import InputError
from tests.lms.commands import run
from tests.support import (
    assignment_of,
    grade_files,
    write_files,
)


@pytest.mark.parametrize(
    ("file", "old", "replacement", "found"),
    [
        ("assignment.toml", '"search.py"', '"hw3.py"', ["has no hw3.py", "never names hw3.py"]),
        (
            "assignment.toml",
            'name = "alphabeta_cutoff"',
            'name = "deep"',
            ["not define `deep`", "search.py asks for `alphabeta_c", "handout.md asks for `alphab"],
        ),
        ("handout.md", "python check.pyz", "grader check game-search", ["bundled `game-search`"]),
    ],
)
def test_no_kit_is_made_that_would_mislead_students(file, old, replacement, found, tmp_path):
    copy_assignments([load_assignment("game-search")], tmp_path / "hw")
    path = tmp_path / "hw" / file
    path.write_text(path.read_text(encoding="utf-8").replace(old, replacement), encoding="utf-8")
    done = run("kit", path.parent, "--out", tmp_path / "kit")
    assert done.status == 2 and not (tmp_path / "kit").exists()
    assert [words for words in found if words not in done.err] == []


SMALL = """\
[[tasks]]
name = "solve"
kind = "queens"
file = "hw.py"
fixed = false
points = { count = 5 }
"""


@pytest.mark.parametrize(
    ("more", "files", "status", "words"),
    [
        ("", {}, 0, "the grader's solution earns every point"),
        ("limits = { cpu_seconds = 0.005 }", {}, 1, "problem: solve: the grader's solution"),
        ("sizes = [11]\nlimits = { cpu_seconds = 0.06 }", {}, 1, "used more than its CPU time"),
        ("", {"solution/hw.py": "def solve(n): return n"}, 1, "your solution earns 0 of 5"),
        ("", {"starter/other.py": ""}, 1, "starter/ has no hw.py"),
        ('adapter = "a.py"', {"a.py": "call = max"}, 0, "warning: a.py needs a solution"),
    ],
)
@pytest.mark.slow
def test_verify_runs_solutions_under_the_real_limits(more, files, status, words, tmp_path):
    done = run("verify", assignment_of(tmp_path, SMALL + more, files).folder)
    assert done.status == status and words in done.out


def test_verify_says_when_it_had_nothing_to_check_or_no_solution_to_read(tmp_path):
    toml = SMALL.replace("queens", "custom").replace("fixed = false\n", "")
    write_files(
        tmp_path, {"assignment.toml": toml + "own_cases = [{ arguments = [], expected = 1 }]"}
    )
    assert "warning: solve has no models" in run("verify", tmp_path).out
    done = run("verify", tmp_path, "--solution", tmp_path / "gone.py")
    assert done.status == 2 and "gone.py" in done.err


def test_manual_tasks_count_in_the_handout_and_the_self_check_says_who_marks_them(tmp_path):
    written = '[[tasks]]\nname = "written"\nkind = "manual"\npoints = { q1 = 10, style = 5 }\n'
    assignment = assignment_of(tmp_path, SMALL + written)
    assert "worth 20 points" in render_handout(assignment)
    result = grade_files(assignment, {"hw.py": "def solve(n): return n"}, seed=None)
    assert result.max_score == 5
    assert (
        result.notes[-1].text == "Staff mark `written.q1` and `written.style`, for 15 more points."
    )
    with pytest.raises(InputError, match="every task is manual"):
        assignment_of(tmp_path, written)


def test_a_locked_file_must_be_in_the_starter(tmp_path):
    with pytest.raises(InputError, match=r"did you mean `game\.py`"):
        assignment_of(tmp_path, 'locked = ["gane.py"]\n' + SMALL, {"starter/game.py": ""})


def test_an_older_copys_advice_to_check_the_bundled_assignment_is_left_out(tmp_path):
    advice = "Run `python check.pyz`, or `grader check chance` if the grader is\ninstalled."
    assignment = assignment_of(tmp_path, SMALL, {"handout.md": advice})
    assert find_problems(assignment) == [] and "bundled" in next(find_warnings(assignment))
    assert render_handout(assignment).startswith("Run `python check.pyz`.\n")


def test_an_outdated_copy_of_the_graders_helper_is_named(tmp_path):
    copy_assignments([load_assignment("graph-search")], tmp_path)
    assert list(find_warnings(load_assignment(tmp_path))) == []
    helper = tmp_path / "starter/problem.py"
    helper.write_text(helper.read_text("utf-8").replace("values", "labels"), "utf-8")
    (warning,) = find_warnings(load_assignment(tmp_path))
    assert warning.startswith("starter/problem.py differs")
