"""A package that the assignment names can be imported, with all that it needs."""

import os
from dataclasses import replace

import pytest

from grader.grading.runner import grade
from tests.support import (
    RIGHT_SEARCH,
    assignment_of,
    grade_files,
    grade_source,
    linux_only,
    suite_of,
    write_files,
)

TOML = """\
packages = ["matplotlib"]
[[tasks]]
name = "t"
kind = "pytest"
file = "hw.py"
tests = ["test_hw.py"]
points = { "*" = 3 }
"""
TESTS = """\
import importlib.metadata, os, pytest, hw
def test_a_picture_is_saved():
    hw.draw().savefig("plot.png")
    assert os.path.getsize("plot.png") > 1000
def test_its_namespace_and_its_version_are_there():
    import mpl_toolkits.mplot3d
    assert importlib.metadata.version("Matplotlib")
def test_nothing_else_is():
    for name in ("flask", "grader", "reference"):
        pytest.raises(ImportError, importlib.import_module, name)
    pytest.raises(importlib.metadata.PackageNotFoundError, importlib.metadata.version, "flask")
"""
DRAW = """\
import matplotlib.pyplot as plt
def draw():
    plt.plot([1, 4, 9]); plt.title("Nodes"); plt.show()
    return plt.gcf()
"""


@linux_only
def test_what_it_depends_on_comes_with_it(tmp_path):
    result = grade_files(assignment_of(tmp_path, TOML, {"test_hw.py": TESTS}), {"hw.py": DRAW})
    assert (result.score, result.notes) == (3, ())


@pytest.mark.parametrize("mode", [0o755, 0o700], ids=["public", "private"])
@pytest.mark.parametrize("file", ["{}.py", "{}/__init__.py"])
def test_a_promised_package_is_found_wherever_it_is_installed(file, mode, tmp_path, monkeypatch):
    name = tmp_path.name  # A name of its own, as servers are kept by their packages' names.
    write_files(tmp_path, {file.format(name): "from math import inf", "unlisted.py": ""})
    tmp_path.chmod(mode)
    monkeypatch.syspath_prepend(tmp_path)
    using = f"import unlisted\nimport {name}\n" + RIGHT_SEARCH.replace("math.inf", f"{name}.inf")
    result = grade(replace(suite_of(), packages=(name,)), {"search.py": using.encode()})
    assert (result.score, [note.where.line for note in result.notes]) == (100, [1])
    assert ("user" in result.sandbox) == (os.geteuid() == 0 and mode == 0o755)


@pytest.mark.parametrize(
    "line", ["import importlib; importlib.invalidate_caches()", "import os; os.mkdir('numpy')"]
)
def test_a_promised_package_is_found_whatever_came_before(line):
    using = f"{line}\nimport numpy\n" + RIGHT_SEARCH.replace("math.inf", "numpy.inf")
    assert grade_source(using).score == 100


def test_a_promised_package_that_is_absent_is_our_fault():
    suite = replace(suite_of(), packages=("not_installed",))
    using = "import not_installed\n" + RIGHT_SEARCH.replace("math.inf", "not_installed.inf")
    result = grade(suite, {"search.py": using.encode()})
    assert (result.status, result.score) == ("error", None)
    assert "not_installed" in result.reason


def test_a_student_cannot_blame_a_package_that_works():
    result = grade_source("def minimax(game, state): raise ModuleNotFoundError('numpy')")
    assert (result.status, result.score) == ("graded", 0)
