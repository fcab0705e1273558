"""An unchanged assignment keeps the digest that output folders store.

If it does not, the desk refuses to fix a file until the whole class has been graded again. A
release that has to change one of these says so in the changelog.
"""

import pytest

from grader.assignment.loading import load_assignment
from tests.support import assignment_of, posix_only

# A checkout on Windows may have other line endings.
pytestmark = posix_only

COURSE_TESTS = """[[tasks]]
name = "t"
kind = "pytest"
file = "hw.py"
tests = ["test_a.py"]
hidden_tests = ["test_h.py"]
points = { test_a = 1, test_h = 2, test_i = 2 }
"""
TESTS = {
    "test_a.py": "import hw\ndef test_a(): assert hw.f()\ndef test_z(): pass",
    "test_h.py": "def test_h(): pass\ndef test_i(): pass",
}


@pytest.mark.parametrize(
    ("name", "digest"),
    [
        ("csp", "a6f9e5e5"),
        ("game-search", "db1bcc4a"),
        ("graph-search", "9d33ecfa"),
        ("n-queens", "5e7595a5"),
        ("red-black-tree", "8742e6d8"),
    ],
)
def test_of_a_bundled_assignment(name, digest):
    assert load_assignment(name).digest().startswith(digest)


def test_of_a_courses_own_tests(tmp_path):
    assert assignment_of(tmp_path, COURSE_TESTS, TESTS).digest().startswith("9bda2883")
