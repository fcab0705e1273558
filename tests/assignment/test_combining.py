"""`grader new A B DIR`, manual tasks, and assignments that contradict themselves."""

import pytest

from grader.assignment.contradictions import cautions, contradictions
from grader.assignment.copying import copy_assignments
from grader.assignment.handout import render_handout
from grader.assignment.loading import load_assignment
from grader.core.errors import InputError
from grader.kit.building import readable_files
from tests.support import (
    RIGHT_SEARCH,
    assignment_of,
    grade_files,
    run_grader,
    run_snippet,
    write_files,
)


def new(folder, *names):
    copy_assignments([load_assignment(name) for name in names], folder)
    return load_assignment(folder)


@pytest.mark.parametrize(
    "names",
    [
        ("game-search", "n-queens"),
        ("n-queens", "n-queens-local", "red-black-tree"),
        ("berkeley-multiagent", "aima-games", "chance", "tic-tac-toe", "connect-four"),
    ],
)
def test_each_task_is_as_it_was(names, tmp_path):
    whole = new(tmp_path, *names)
    before = [task for name in names for _, task in load_assignment(name).tasks]
    for old, (_, task) in zip(before, whole.tasks, strict=True):
        kept = ("file", "function", "points", "settings", "caps")
        assert [getattr(task, key) for key in kept] == [getattr(old, key) for key in kept]
        assert task.limits.cpu_seconds == old.limits.cpu_seconds
        assert task.limits.cpu_seconds_after_timeout == old.limits.cpu_seconds_after_timeout
    assert whole.submission_seconds == sum(load_assignment(n).submission_seconds for n in names)
    assert contradictions(whole) == []
    assert (tmp_path / "handout.md").read_text(encoding="utf-8") == render_handout(whole)
    for file in whole.starters:
        compile(whole.starter[file], file, "exec")


def test_two_games_of_one_name_both_serve_their_snippets(tmp_path):
    whole = new(tmp_path / "hw", "tic-tac-toe", "game-search")
    wrong = {"game_search_search.py": RIGHT_SEARCH.replace("prune and alpha", "False and alpha")}
    finding = grade_files(whole, wrong, seed=None).tasks[-1].finding
    shown = run_snippet(finding.snippet, whole, wrong, tmp_path / "kit")
    assert shown.stderr.endswith("AssertionError\n")
    assert "from grader_game import Game" in render_handout(whole)
    assert contradictions(whole) == []


def test_an_older_copys_advice_to_check_the_bundled_assignment_is_left_out(tmp_path):
    advice = "Run `python check.pyz`, or `grader check chance` if the grader is\ninstalled."
    assignment = assignment_of(tmp_path, SMALL, {"handout.md": advice})
    assert contradictions(assignment) == [] and "bundled" in next(cautions(assignment))
    assert render_handout(assignment).startswith("Run `python check.pyz`.\n")


def test_the_same_function_twice_is_refused_and_nothing_is_written(tmp_path):
    with pytest.raises(InputError, match="both ask for `minimax`"):
        new(tmp_path / "hw", "game-search", "game-search")
    assert not (tmp_path / "hw").exists()


def test_a_berkeley_kit_overwrites_nothing_of_that_project():
    names = readable_files(load_assignment("berkeley-multiagent")).keys()
    assert {name for name in names if "/" not in name} == {"handout.md", "treegame.py"}
    assert "starter/multiAgents.py" in names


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
def test_verify_and_kit_catch_a_contradiction(file, old, replacement, found, tmp_path):
    path = new(tmp_path / "hw", "game-search").folder / file
    path.write_text(path.read_text(encoding="utf-8").replace(old, replacement), encoding="utf-8")
    done = run_grader("kit", path.parent, "--out", tmp_path / "kit")
    assert done.returncode == 2 and not (tmp_path / "kit").exists()
    assert [words for words in found if words not in done.stderr] == []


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
    done = run_grader("verify", assignment_of(tmp_path, SMALL + more, files).folder)
    assert done.returncode == status and words in done.stdout


def test_verify_says_when_it_had_nothing_to_check_or_no_solution_to_read(tmp_path):
    toml = SMALL.replace("queens", "custom").replace("fixed = false\n", "")
    write_files(
        tmp_path, {"assignment.toml": toml + "own_cases = [{ arguments = [], expected = 1 }]"}
    )
    assert "warning: solve has no models" in run_grader("verify", tmp_path).stdout
    done = run_grader("verify", tmp_path, "--solution", tmp_path / "gone.py")
    assert done.returncode == 2 and "gone.py" in done.stderr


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
