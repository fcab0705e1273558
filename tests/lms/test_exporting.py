import pytest

from grader.core.errors import InputError
from grader.lms.exporting import MARKER, OwnFolder, file_name


def fill(path, *names, purpose="tests"):
    with OwnFolder(path, purpose).filling() as folder:
        for name in names:
            folder.write(name, b"ours")


def listed(path):
    files = (each for each in path.rglob("*") if each.name not in (MARKER, ".gitignore"))
    return sorted(each.relative_to(path).as_posix() for each in files)


def test_a_rerun_removes_its_stale_files_and_nobody_elses(tmp_path):
    fill(tmp_path, "ada/a.py", "sam/a.py", "jo/lib/a.py")
    (tmp_path / "sam/notes.txt").write_text("mine")
    fill(tmp_path, "ada/a.py")
    assert listed(tmp_path) == ["ada", "ada/a.py", "sam", "sam/notes.txt"]
    with pytest.raises(InputError, match="not written by the grader"):
        fill(tmp_path, "sam/notes.txt")
    assert (tmp_path / "sam/notes.txt").read_text() == "mine"


def test_a_run_that_is_cut_short_loses_nothing_and_can_be_finished(tmp_path):
    fill(tmp_path, "old")
    with pytest.raises(KeyboardInterrupt), OwnFolder(tmp_path, "tests").filling() as folder:
        folder.write("new", b"")
        raise KeyboardInterrupt
    assert listed(tmp_path) == ["new", "old"]
    fill(tmp_path, "new")
    assert listed(tmp_path) == ["new"]


def test_a_folder_that_is_not_ours_is_refused(tmp_path):
    fill(tmp_path / "other", "a", purpose="something else")
    for path in (tmp_path, tmp_path / "other", tmp_path / "other/a"):
        with pytest.raises(InputError, match="--out"):
            fill(path, "b")
    assert listed(tmp_path) == ["other", "other/a"]


def test_nothing_is_written_outside_the_folder(tmp_path):
    with pytest.raises(InputError, match="outside"):
        fill(tmp_path / "out", "../escaped")
    assert listed(tmp_path) == ["out"]


def test_file_names_are_safe_and_keep_their_extension():
    assert file_name('../a:b"\x00.py') == ".._a_b_.py"
    assert file_name("..") == "_"
    long = file_name("明" * 200 + ".py")
    assert long.endswith("明.py")
    assert len(long.encode()) <= 120
