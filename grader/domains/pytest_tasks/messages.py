"""What the processes that list and run tests are told, and what they report."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

PASSED, FAILED, SKIPPED, XFAILED = "passed", "failed", "skipped", "xfailed"

# Who is to blame for a failure or a skip, where the child can tell.
COURSE = "course"  # The course's code needs what it cannot have here.
SETUP = "setup"  # The course is to blame if it happens without the student's code too.
STUDENT = "student"  # A skip that came from the student's code.
SANDBOX = "sandbox"  # The student's code did what the sandbox does not allow.

# The one question that a case's oracle answers. The answer is the course's files, by path.
FILES = "files"


class Test(NamedTuple):
    """A case's visible part.

    id        pytest's node id, as in "tests/test_a.py::TestMoves::test_corner[3]"
    position  its index among the `siblings` tests that its function's parameters make
    options   pytest's options for its folder
    names     by student module, the names that the course's files need in order to be imported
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
    """How one test ended.

    place     the test's line that failed, as "12: assert ..."
    score     what the test gave itself, with Gradescope's `set_score`
    blame     `COURSE`, `SETUP`, `STUDENT`, `SANDBOX` or ""
    wildcard  a class of the student's that the test found equal to everything
    altered   the parts of pytest, unittest and the built-ins that have been replaced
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
    """The input of the process that lists tests.

    paths    the files that may hold tests. True: pytest is given the file itself. False: pytest is
             given its folder, and may pass the file over
    file     the task's file
    own      the files that take the place of a student's
    names, options  as in `Test`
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
    is_skipped     it is skipped by a mark or a decorator
    may_fail       the course expects it to fail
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
    """The output of the process that lists tests.

    errors        by path, why a file's tests could not be collected
    module        the name under which collecting imported the task's file, or ""
    import_paths  the course's folders that the tests or their settings added to `sys.path`
    """

    tests: Sequence[Listed]
    errors: Mapping[str, str]
    module: str
    import_paths: Sequence[str]
