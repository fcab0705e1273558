"""check.pyz, run as a student runs it."""

import re
import sys

import pytest

from tests.kit.tools import WRONG_SEARCH, find_python, python, run
from tests.support import RIGHT_SEARCH, write_files


def check(folder, *arguments, interpreter=sys.executable, **variables):
    return run(interpreter, "-I", "-S", "check.pyz", *arguments, cwd=folder, **variables)


def flat(text):
    return " ".join(text.split())


@pytest.mark.parametrize("version", ["3.10", "3.13"])
def test_a_bare_python_passes_right_work_and_explains_wrong_work(solved, version):
    done = check(solved, interpreter=python(version))
    assert (done.returncode, done.stderr) == (0, "")
    assert "40 / 40" in done.stdout
    assert "Warning" not in done.stdout

    write_files(solved, {"search.py": WRONG_SEARCH})
    done = check(solved, interpreter=python(version))
    assert (done.returncode, done.stderr) == (1, "")
    assert "solve: 10 / 10" in done.stdout
    assert "Hint:" in done.stdout
    assert "<svg" in (solved / "check.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("version", ["3.10", "3.14"])
def test_a_module_keeps_its_docstring_and_annotations(solved, version):
    source = f"""\
"First."
A: int = 1
"Second."
B: str
{RIGHT_SEARCH}
right = minimax
def minimax(game, state):
    assert (__doc__, __import__(__name__).__annotations__) == ("First.", dict(A=int, B=str))
    return right(game, state)
"""
    done = check(write_files(solved, {"search.py": source}), interpreter=python(version))
    assert "40 / 40" in done.stdout


@pytest.mark.parametrize("version", ["2.7", "3.9"])
def test_an_old_python_is_told_so(solved, version):
    old = find_python(version) or pytest.skip(f"there is no Python {version} here")
    done = run(old, "check.pyz", cwd=solved)
    assert done.returncode == 2
    assert f"needs Python 3.10 or later, and was started with Python {version}" in done.stderr


def test_the_starter_is_not_attempted(built_kit, tmp_path):
    done = check(built_kit, "--out", tmp_path / "a page")
    assert done.returncode == 1
    assert "Not attempted" in done.stdout
    assert "0 / 40" in done.stdout
    assert (tmp_path / "a page" / "feedback.html").exists()
    assert not (built_kit / "check.html").exists()


def test_one_task_can_be_checked(solved):
    write_files(solved, {"search.py": WRONG_SEARCH})
    done = check(solved, "--task", "solve")
    assert done.returncode == 0
    assert "co*: 10 / 10" in done.stdout
    assert "minimax" not in done.stdout

    done = check(solved, "--task", "minmax")
    assert done.returncode == 2
    assert re.search("minmax.*minimax.*solve", done.stderr)


def test_a_cp1252_console_survives_any_text(solved):
    noisy = WRONG_SEARCH.replace("    if game", "    print('α ♛ 探索 é')\n    if game", 1)
    write_files(solved, {"search.py": noisy})
    done = run(sys.executable, "-S", "check.pyz", cwd=solved, PYTHONIOENCODING="cp1252")
    assert (done.returncode, done.stderr) == (1, "")
    assert "\\u63a2\\u7d22 é" in done.stdout
    assert "探索" in (solved / "check.html").read_text(encoding="utf-8")


def test_files_that_are_not_utf_8_are_read_with_nothing_installed(solved):
    for name, encoding in (("search.py", "cp1252"), ("nqueens.py", "utf-16")):
        source = (solved / name).read_text(encoding="utf-8")
        (solved / name).write_text(f"é = 'Núñez'\n{source}", encoding=encoding)
    done = check(solved)
    assert (done.returncode, done.stderr, "40 / 40" in done.stdout) == (0, "", True)


def test_it_finds_the_work_beside_it_from_another_folder(solved, tmp_path):
    elsewhere = write_files(tmp_path / "elsewhere", {"notes.py": "x = 1"})
    done = run(sys.executable, "-I", "-S", solved / "check.pyz", cwd=elsewhere)
    assert done.returncode == 0
    assert (solved / "check.html").exists()


def test_nothing_to_check_is_bad_input(solved):
    (solved / "empty").mkdir()
    for path, cause in (("absent", "does not exist"), ("empty", "search.py")):
        done = check(solved, path)
        assert (done.returncode, done.stdout) == (2, "")
        assert done.stderr.startswith("error: ")
        assert cause in done.stderr


def test_a_page_that_cannot_be_written_costs_no_verdict(solved):
    done = check(solved, "--out", "search.py")
    assert done.returncode == 0
    assert "40 / 40" in done.stdout
    assert "could not be written" in done.stderr


def test_students_files_cannot_stand_in_for_the_checks_own(solved):
    write_files(solved, dict.fromkeys(["grader.py", "jinja2.py", "pickle.py"], "1 / 0"))
    assert run(sys.executable, "-S", "check.pyz", cwd=solved).returncode == 0


def test_the_mode_without_fork(solved):
    done = check(solved, GRADER_SANDBOX_OFF="fork,landlock,seccomp,user,limits,memory")
    assert (done.returncode, done.stderr) == (0, "")


def test_a_promised_package_that_is_absent_here_is_no_fault_and_no_score(solved):
    using = "import numpy\n" + RIGHT_SEARCH.replace("math.inf", "numpy.inf")
    write_files(solved, {"search.py": using})
    done = check(solved)
    assert (done.returncode, done.stdout) == (2, "")
    assert "pip install numpy" in done.stderr
    assert "grader" not in done.stderr

    with_numpy = run(sys.executable, "check.pyz", cwd=solved)
    assert with_numpy.returncode == 0
    assert "numpy" not in with_numpy.stdout

    write_files(solved, {"search.py": "import numpy\n" + WRONG_SEARCH})
    done = check(solved)
    assert done.returncode == 1
    assert "pip install numpy" in flat(done.stdout)
    assert "Hint:" in done.stdout


def test_it_warns_of_what_grading_lacks(solved):
    newer = 'from itertools import batched\nimport pandas\nlabel = f"{"a"}"\ntype Value = int\n'
    write_files(solved, {"search.py": newer + RIGHT_SEARCH})
    said = flat(check(solved, interpreter=python("3.13")).stdout)
    assert "line 1 of `search.py` uses `itertools.batched`. Grading uses Python 3.10" in said
    assert "line 2 of `search.py` imports `pandas`, which grading will not have" in said
    assert "line 3 of `search.py` uses an f-string's own quotation mark" in said
    assert "line 4 of `search.py` uses newer syntax" in said
    assert "itertools.batched" in (solved / "check.html").read_text(encoding="utf-8")
