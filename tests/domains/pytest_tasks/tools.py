"""Each run of pytest takes a tenth of a second or more, so these tests share what they can."""

from dataclasses import replace

from grader.assignment.building import build_suite
from grader.grading.runner import grade
from tests.support import assignment_of


def suite_in(folder, toml, files):
    return build_suite(assignment_of(folder, toml, files), "test")


def score(suite, files, explain=False):
    """An explanation runs the tests again, so there is none unless it is asked for."""
    return grade(suite, {name: text.encode() for name, text in files.items()}, explain=explain)


def only(suite, *names):
    """The suite with just these tests, so that one course can hold many scenarios."""
    (part,) = suite.tasks
    cases = [replace(case, memo={}) for case in part.cases if case.family in names]
    assert len(cases) == len(names)
    return replace(suite, tasks=[replace(part, cases=cases)])
