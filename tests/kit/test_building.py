"""`grader kit`, and what it may and may not put into the kit."""

import re
import shutil
import sys
import zipfile
from dataclasses import replace

import pytest

from grader.assignment.loading import find_folder, load_assignment
from grader.contract.diagnostics import BehaviourTable
from grader.core.case import Case
from grader.core.errors import InputError
from grader.kit.archive import archive_members, grader_sources
from grader.kit.building import tabulate
from grader.kit.frozen import KitData
from reference.alphabeta import alphabeta
from tests.kit.tools import (
    SMALL_ASSIGNMENT,
    WRONG_SEARCH,
    grader,
    run,
    small_assignment,
)
from tests.support import suite_of, write_files

SEED = "a-seed-of-some-length"


@pytest.fixture
def assignment(tmp_path):
    return write_files(small_assignment(tmp_path / "small"), {"seed.txt": SEED})


def test_the_kit_is_the_handout_the_starter_and_the_check(built_kit):
    names = {path.name for path in built_kit.iterdir()}
    assert names == {"handout.md", "search.py", "game.py", "check.pyz"}
    assert "worth 40 points" in (built_kit / "handout.md").read_text(encoding="utf-8")


def test_it_holds_licences_and_no_solver_model_seed_or_compiled_code(assignment, tmp_path):
    assert grader("kit", assignment, "--out", tmp_path / "kit") == 0
    with zipfile.ZipFile(tmp_path / "kit/check.pyz") as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    tops = {name.split("/")[0] for name in members}
    assert tops == {"__main__.py", "chardet", "grader", "jinja2", "markupsafe", "licences"}
    assert {"licences/Jinja2/LICENSE.txt", "licences/MarkupSafe/LICENSE.txt"} <= members.keys()
    secret = r"/(cases|families|domain|dice|seeds)\.py|assignment/|hidden|\.(so|pyd|pyc)$"
    assert [name for name in members if re.search(secret, name)] == []
    for content in members.values():
        assert SEED.encode() not in content
        assert not re.search(rb"(?m)^\s*(from|import) (reference|pydantic)", content)


@pytest.mark.parametrize(
    "leak", [{"starter/seed.txt": "x"}, {"starter/notes.md": SEED}, {"handout.md": f"# {SEED}"}]
)
def test_a_seed_stops_the_build(assignment, tmp_path, capsys, leak):
    write_files(assignment, leak)
    assert grader("kit", assignment, "--out", tmp_path / "kit") == 2
    assert "would give students the seed" in capsys.readouterr().err
    assert not (tmp_path / "kit").exists()


@pytest.mark.parametrize(
    "module",
    [
        "reference.minimax",
        "grader.contract.kind",
        "grader.contract.models",
        "grader.domains.trees.authoring",
        "pydantic",
    ],
)
def test_the_instructors_side_cannot_be_shipped(module):
    with pytest.raises(InputError, match="for instructors only"):
        grader_sources([module], {})


def test_a_module_that_a_bare_python_could_not_load_cannot_be_shipped():
    with pytest.raises(InputError, match="`typer`, which a bare Python does not have"):
        grader_sources(["grader.cli.arguments"], {})


@pytest.mark.parametrize(
    ("expected", "problem"),
    [(alphabeta, "for instructors only"), (lambda: 0, "cannot be stored")],
)
def test_a_case_cannot_smuggle_code_in(expected, problem):
    suite, cases = suite_of(seed=None), [Case("family", 0, expected=expected)]
    suite = replace(suite, tasks=[replace(suite.tasks[0], cases=cases)])
    with pytest.raises(InputError, match=problem):
        archive_members("grader.kit.check", KitData(suite), [BehaviourTable(())], {})


@pytest.mark.parametrize("module", ["reference.queens", "numpy"])
def test_an_instructors_checker_is_held_to_the_same(tmp_path, capsys, module):
    folder = shutil.copytree(find_folder("red-black-tree"), tmp_path / "own")
    with (folder / "checker.py").open("a") as checker:
        checker.write(f"import {module}\n")
    assert grader("kit", folder, "--out", tmp_path / "kit") == 2
    assert f"checker.py needs `{module}`" in capsys.readouterr().err


def test_an_instructors_problems_stay_behind():
    assignment = load_assignment("red-black-tree")
    scripts, tables = assignment.scripts, tabulate(assignment)
    data = KitData(suite_of("red-black-tree", seed=None))
    everything = b"".join(archive_members("grader.kit.check", data, tables, scripts).values())
    assert scripts["checker.py"].encode() in everything
    assert scripts["problems.py"].encode() not in everything


def test_a_rebuild_replaces_the_check_and_never_someones_work(assignment, tmp_path, capsys):
    kit = tmp_path / "kit"
    assert grader("kit", assignment, "--out", kit) == 0
    write_files(kit, {"check.pyz": "stale", "notes.txt": "mine"})
    assert grader("kit", assignment, "--out", kit) == 0
    assert zipfile.is_zipfile(kit / "check.pyz")

    write_files(kit, {"check.pyz": "stale", "search.py": "my solution"})
    assert grader("kit", assignment, "--out", kit) == 2
    assert "search.py would be replaced" in capsys.readouterr().err
    assert [(kit / n).read_text() for n in ("check.pyz", "search.py")] == ["stale", "my solution"]

    assert grader("kit", assignment, "--out", kit, "--force") == 0
    assert "NotImplementedError" in (kit / "search.py").read_text()
    assert (kit / "notes.txt").read_text() == "mine"


def test_a_zip_replaces_only_a_zip_of_ours(assignment, tmp_path):
    out = tmp_path / "kit.zip"
    assert grader("kit", assignment, "--out", out) == 0
    write_files(assignment, {"starter/data/more.txt": "more"})
    assert grader("kit", assignment, "--out", out) == 0
    with zipfile.ZipFile(out) as kit:
        assert kit.namelist() == [
            "check.pyz",
            "data/more.txt",
            "game.py",
            "handout.md",
            "search.py",
        ]
    zipfile.ZipFile(out, "w").close()
    assert grader("kit", assignment, "--out", out) == 2


@pytest.mark.parametrize(
    ("arguments", "problem"),
    [
        (["--out", "small", "--force"], "students should not receive"),
        (["--out", "small/starter/kit"], "inside the assignment's starter"),
        (["--out", "small/seed.txt"], "is a file, where a folder must go"),
        (["--out", "kit", "--python", "3.9"], "from 3.10 on"),
        (["--out", "kit", "--python", "latest"], "from 3.10 on"),
    ],
)
def test_bad_options_change_nothing(assignment, monkeypatch, capsys, arguments, problem):
    monkeypatch.chdir(assignment.parent)
    before = sorted(assignment.parent.rglob("*"))
    assert grader("kit", "small", *arguments) == 2
    assert problem in capsys.readouterr().err
    assert sorted(assignment.parent.rglob("*")) == before


def test_the_kit_reveals_no_more_than_the_assignment_allows(tmp_path):
    assignment = small_assignment(tmp_path / "small", f'reveal = "score"\n{SMALL_ASSIGNMENT}')
    assert grader("kit", assignment, "--out", tmp_path / "kit") == 0
    kit = write_files(tmp_path / "kit", {"search.py": WRONG_SEARCH})
    done = run(sys.executable, "-I", "-S", "check.pyz", cwd=kit)
    assert "FAILED" in done.stdout
    assert "Problem" not in done.stdout
    assert "Hint" not in done.stdout
