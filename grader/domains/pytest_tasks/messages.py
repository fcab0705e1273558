"""What the processes that list and run tests are told, and what they report."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

PASSED, FAILED, SKIPPED, XFAILED = "passed", "failed", "skipped", "xfailed"

# Whose doing a failure or a skip is, where the child can tell.
COURSE = "course"  # The course's code needs what it cannot have here.
SETUP = "setup"  # The course's, if it happens without the student's code too.
STUDENT = "student"  # A skip that came from the student's code.
SANDBOX = "sandbox"  # The student's code did what the sandbox does not allow.

# The one question that a case's oracle answers: with the course's files, by path.
FILES = "files"


class Test(NamedTuple):
    """A case's visible part.

    id        pytest's, as in "tests/test_a.py::TestMoves::test_corner[3]"
    position  among the tests of its function, of which there are `siblings`
    options   pytest's, for its folder
    names     by module, those that the course's files need in order to be imported
    """

    id: str
    position: int
    siblings: int
    options: Sequence[str]
    names: Mapping[str, Sequence[str]]

    @property
    def path(self) -> str:
        return self.id.partition("::")[0]


class Report(NamedTuple):
    """
    place     the test's line that failed, as "12: assert ..."
    score     what the test gave itself, with Gradescope's `set_score`
    wildcard  a class of the student's that the test found equal to everything
    altered   the parts of pytest, unittest and the built-ins that are no longer their own
    """

    outcome: str
    message: str = ""
    place: str = ""
    score: float | None = None
    blame: str = ""
    wildcard: str = ""
    altered: Sequence[str] = ()


def function_of(test_id: str) -> str:
    """A test's id without its parameters."""
    path, _, name = test_id.partition("::")
    return f"{path}::{name.partition('[')[0]}"


class Request(NamedTuple):
    """For the process that lists tests.

    paths   the files that may be tests. One with False is so only if pytest finds it in its folder
    own     the files that stand where a student's would
    """

    paths: Mapping[str, bool]
    file: str
    own: Sequence[str]
    names: Mapping[str, Sequence[str]]
    options: Sequence[str]


class Listed(NamedTuple):
    """One test. Its first three fields are as in `Test`.

    ini            the file of pytest's settings for it, or ""
    timeout        the seconds that it allows itself, or 0
    is_skipped     by a mark or a decorator
    may_fail       the course expects it to
    is_for_pytest  plain pytest would show its failure
    definition     the file, the class and the function in which it is written
    details        what Gradescope's decorators say of it, by names such as "weight"
    """

    id: str
    position: int
    siblings: int
    ini: str
    timeout: float
    is_skipped: bool
    may_fail: bool
    is_for_pytest: bool
    definition: Sequence[str]
    details: Mapping[str, Any]

    @property
    def path(self) -> str:
        return self.id.partition("::")[0]

    @property
    def label(self) -> str:
        return self.id.partition("::")[2]


class Listing(NamedTuple):
    """
    errors        by path, why a file's tests could not be collected
    module        the name under which collecting imported the task's file, or ""
    import_paths  those within the folder that the tests or their settings added
    """

    tests: Sequence[Listed]
    errors: Mapping[str, str]
    module: str
    import_paths: Sequence[str]
