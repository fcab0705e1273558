"""Whatever holds grades, a seed or hidden cases is its owner's alone, and out of Git."""

import os
import shutil
import subprocess

import pytest

from tests.course.store.course import Course
from tests.kit.tools import small_assignment
from tests.lms.commands import run
from tests.support import posix_only, require

pytestmark = posix_only


@pytest.fixture(autouse=True)
def usual_umask():
    earlier = os.umask(0o022)
    yield
    os.umask(earlier)


def open_to_others(*paths):
    within = [each for path in paths for each in (path, *path.rglob("*"))]
    return [p.name for p in within if p.stat().st_mode & 0o077 and p.name != ".gitignore"]


def taken_by_git(folder):
    """In a repository that is made only now."""
    require(shutil.which("git"), "git")
    subprocess.run(["git", "init", "-q"], cwd=folder, check=True)
    command = ["git", "ls-files", "-z", "--others", "--exclude-standard"]
    return set(subprocess.check_output(command, cwd=folder, text=True).split("\0")) - {""}


def test_the_output_folder_and_every_export(tmp_path):
    course = Course(tmp_path)
    course.download(ada=90)
    course.adjust("id,adjust\nada,-1\n")
    book = course.adjust("Username,hw [Total Pts: 100 Score] |7\nada,\n", "book.csv")
    (tmp_path / ".gitignore").write_text("*.tmp")
    before = taken_by_git(tmp_path)
    course.grade(details={"ada": {"login": "ada"}})
    course.folder.ledger.write("Sam", {("ada", "comment"): "Good"})
    exports = {"blackboard": "up [1].csv", "junit": "j.xml", "gradescope": "g", "sources": "src"}
    for form, name in exports.items():
        options = ("--gradebook", book) if form == "blackboard" else ()
        assert (
            run("export", course.out, "--to", form, "--out", tmp_path / name, *options).status == 0
        )
    assert open_to_others(course.out, *(tmp_path / name for name in exports.values())) == []
    assert taken_by_git(tmp_path) == before
    assert (tmp_path / ".gitignore").read_text().startswith("*.tmp\n")


def test_a_folder_that_an_earlier_release_left_open_is_closed_by_the_next_run(tmp_path):
    course = Course(tmp_path)
    course.download(ada=90)
    course.grade()
    (course.out / ".gitignore").unlink()
    for path in (course.out, *course.out.rglob("*")):
        path.chmod(0o755)
    course.grade()
    assert open_to_others(course.out) == []


@pytest.mark.parametrize(("platform", "name"), [("gradescope", "a.zip"), ("prairielearn", "q")])
def test_a_package_with_hidden_cases_and_its_seed(tmp_path, platform, name):
    assignment, built = small_assignment(tmp_path / "hw"), tmp_path / "built"
    (assignment / "seed.txt").unlink(missing_ok=True)
    assert run("package", assignment, "--for", platform, "--out", built / name).status == 0
    assert not any(path.stat().st_mode & 0o077 for path in built.glob(f"{name}*"))
    assert (taken_by_git(built), (built / f"{name}.seed.txt").exists()) == ({".gitignore"}, True)
    assert list((built / name).rglob(".gitignore")) == []
