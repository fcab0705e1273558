"""`grader new`, from one assignment or several."""

import pytest

from grader.assignment.checks import find_problems
from grader.assignment.copying import copy_assignments
from grader.assignment.handout import render_handout
from grader.assignment.loading import bundled_names, load_assignment
from grader.core.errors import InputError
from grader.kit.building import readable_files
from tests.support import (
    RIGHT_SEARCH,
    grade_files,
    run_grader,
    run_snippet,
)


def new(folder, *names):
    copy_assignments([load_assignment(name) for name in names], folder)
    return load_assignment(folder)


@pytest.mark.parametrize("name", bundled_names())
def test_a_copy_grades_as_its_source_does_under_its_own_name(tmp_path, name):
    source = load_assignment(name)
    copy_assignments([source], tmp_path / "mine")
    copy = load_assignment(tmp_path / "mine")
    assert (copy.about.name, copy.digest()) == ("mine", source.digest())
    assert find_problems(copy) == []


def test_last_term_s_seed_dates_decisions_and_students_stay_behind(tmp_path):
    old, new = tmp_path / "old", tmp_path / "new"
    copy_assignments([load_assignment("n-queens")], old)
    settings = old / "assignment.toml"
    late = '\n[late]\ndue = 2025-10-01 23:59\ntimezone = "UTC"\n'
    settings.write_text(f'name = "autumn"\n# Mine\n{settings.read_text()}{late}', "utf-16")
    (old / "handout.md").write_text("![A board](figures/board.svg) [up](../secret.txt)")
    (tmp_path / "secret.txt").write_text("x")
    for name in (
        "adjustments.csv",
        "roster.csv",
        "fixes/ada.py",
        "figures/board.svg",
        "figures/old.svg",
        "_notes.md",
    ):
        (old / name).parent.mkdir(exist_ok=True)
        (old / name).write_text("x")
    done = run_grader("new", old, new)
    assert done.returncode == 0, done.stderr
    assert (
        "assignment.toml, _notes.md, adjustments.csv, figures/old.svg, fixes and roster.csv"
        in done.stdout
    )
    assert {path.name for path in new.iterdir()} == {
        *(".gitignore", "assignment.toml", "figures", "handout.md", "seed.txt", "starter")
    }
    copy = load_assignment(new)
    assert (copy.about.name, copy.late) == ("new", None)
    assert "# Mine" in (new / "assignment.toml").read_text()
    assert "2025" not in (new / "handout.md").read_text("utf-8")
    assert (new / "seed.txt").read_text() != (old / "seed.txt").read_text()
    assert (new / ".gitignore").read_text().split() == [
        "/seed.txt",
        "/adjustments.csv",
        "/adjustments.xlsx",
    ]


def test_nothing_is_overwritten(tmp_path):
    (tmp_path / "handout.md").write_text("mine")
    with pytest.raises(InputError, match="not an empty folder"):
        copy_assignments([load_assignment("n-queens")], tmp_path)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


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
    assert find_problems(whole) == []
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
    assert find_problems(whole) == []


def test_the_same_function_twice_is_refused_and_nothing_is_written(tmp_path):
    with pytest.raises(InputError, match="both ask for `minimax`"):
        new(tmp_path / "hw", "game-search", "game-search")
    assert not (tmp_path / "hw").exists()


def test_a_berkeley_kit_overwrites_nothing_of_that_project():
    names = readable_files(load_assignment("berkeley-multiagent")).keys()
    assert {name for name in names if "/" not in name} == {"handout.md", "treegame.py"}
    assert "starter/multiAgents.py" in names
