"""Naming a package is enough."""

from tests.support import assignment_of, grade_files, linux_only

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
