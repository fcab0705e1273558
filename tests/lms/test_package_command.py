"""`grader package`: its seed, its options and its steps."""

import pickle
import zipfile

import pytest

from grader.assignment.building import build_suite
from grader.assignment.loading import load_assignment
from tests.kit.tools import SMALL_ASSIGNMENT, grader, small_assignment
from tests.support import write_files


@pytest.fixture(autouse=True)
def in_a_course_folder(tmp_path, monkeypatch):
    small_assignment(tmp_path / "small")
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("GRADER_SEED", raising=False)


def packaged_boards(*options):
    assert grader("package", "small", "--for", "gradescope", "--out", "a.zip", *options) == 0
    with zipfile.ZipFile("a.zip") as upload:
        return [case.visible for case in pickle.loads(upload.read("hidden-cases.bin"))[2][1][1]]


def boards(seed):
    return [case.visible for case in build_suite(load_assignment("small"), seed).tasks[1].cases]


def test_a_drawn_seed_is_kept_beside_the_package_and_used_again(tmp_path, capsys):
    first = packaged_boards()
    seed = (tmp_path / "a.zip.seed.txt").read_text().strip()
    assert first == packaged_boards() == boards(seed) != boards(None)
    said = capsys.readouterr().out
    assert "a.zip.seed.txt" in said
    assert seed not in said


def test_a_chosen_seed_wins(tmp_path):
    write_files(
        tmp_path, {"a.zip.seed.txt": "drawn", "small/seed.txt": "\ufefffrom-seed-txt-81\r\n"}
    )
    assert packaged_boards() == boards("from-seed-txt-81")
    assert packaged_boards("--seed", "given") == boards("given")
    assert (tmp_path / "a.zip.seed.txt").read_text() == "drawn"


@pytest.mark.parametrize(
    ("platform", "facts"),
    [
        ("gradescope", ["40 autograder points", "search.py and nqueens.py", "10 minutes"]),
        ("prairielearn", ["questions/", "search.py and nqueens.py"]),
        ("vpl", ["search.py and nqueens.py", "numpy", "1024 MB"]),
        ("github", [".github", "grader grade"]),
        ("gitlab", [".gitlab-ci.yml", "grader grade"]),
    ],
)
def test_a_packages_steps_have_what_must_be_typed_for_this_assignment(package, platform, facts):
    said = package(platform).with_suffix(".txt").read_text(encoding="utf-8")
    steps = said.partition("\n1. ")[2]
    assert [fact for fact in facts if fact not in steps] == []


def test_it_says_that_a_class_shares_the_cases(tmp_path, capsys):
    small_assignment(tmp_path / "small", f"cases_per_student = true\n{SMALL_ASSIGNMENT}")
    assert packaged_boards("--seed", "x") == boards("x")
    assert "`cases_per_student` does not apply" in capsys.readouterr().out


def test_a_repositorys_own_pipeline_is_not_replaced(tmp_path, capsys):
    write_files(tmp_path, {"repository/.gitlab-ci.yml": "mine"})
    assert grader("package", "small", "--for", "gitlab", "--out", "repository") == 2
    assert ".gitlab-ci.yml would be replaced" in capsys.readouterr().err
    assert [path.read_text() for path in (tmp_path / "repository").iterdir()] == ["mine"]


@pytest.mark.parametrize(
    ("options", "problem"),
    [
        ("--for gradscope --out out", "gradescope"),
        ("--for github --out out --seed secret", "has no seed"),
        ("--for github --out small", "students should not receive"),
        ("--for vpl --out out --python 3.12", "drop --python"),
        ("--for vpl --out small/starter/vpl", "inside the assignment's starter"),
    ],
)
def test_bad_options_change_nothing(tmp_path, capsys, options, problem):
    before = sorted(tmp_path.rglob("*"))
    assert grader("package", "small", *options.split()) == 2
    assert problem in capsys.readouterr().err
    assert sorted(tmp_path.rglob("*")) == before
