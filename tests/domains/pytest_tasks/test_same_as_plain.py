"""For honest code, each test ends as it does under the course's own runner."""

import json
import os
import subprocess
import sys

import pytest

from tests.domains.pytest_tasks.suites import SUITES
from tests.domains.pytest_tasks.tools import score, suite_in
from tests.support import write_files

QUICK = ("marks", "fixtures", "load_tests")
# Each writes a list of [name, outcome], in the order in which the tests ran.
RUNNERS = {
    "pytest": """\
import json, sys, pytest
ended = {}
class Recorder:
    def pytest_runtest_logreport(self, report):
        name = report.nodeid.partition("::")[2]
        is_skip = report.skipped and not hasattr(report, "wasxfail")
        if ended.get(name, "passed") == "passed":
            ended[name] = "failed" if report.failed else "skipped" if is_skip else "passed"
pytest.main(["-p", "pytest_timeout", *sys.argv[1:]], [Recorder()])
json.dump([*ended.items()], open("ended.json", "w"))
""",
    "unittest": """\
import json, sys, unittest
ended = []
class Recorder(unittest.TestResult):
    def startTest(self, test):
        self.before = len(self.skipped), len(self.errors + self.failures + self.unexpectedSuccesses)
    def stopTest(self, test):
        failed = len(self.errors + self.failures + self.unexpectedSuccesses) > self.before[1]
        skipped = len(self.skipped) > self.before[0]
        ended.append([test.id(), "failed" if failed else "skipped" if skipped else "passed"])
unittest.TestLoader().discover(sys.argv[1]).run(Recorder())
json.dump(ended, open("ended.json", "w"))
""",
}


def plain_outcomes(course, solution, folder):
    write_files(folder, {**course.files, course.file: solution})
    command = [sys.executable, "-B", "-c", RUNNERS[course.runner], *course.tests]
    environment = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    subprocess.run(command, cwd=folder, env=environment, capture_output=True, check=True)
    return json.loads((folder / "ended.json").read_text())


def graded_outcomes(suite, result):
    """A test that is left out of the score counts as skipped."""
    assert result.status == "graded", result.staff.faults
    assert not result.staff.faults and not any(each.holds for each in result.concerns)
    passed = result.tasks[0].criteria["*"].families
    words = {True: "passed", False: "failed", None: "skipped"}
    cases = [case for case in suite.tasks[0].cases if case.expected.weight]
    return [[case.family, words[passed.get(case.family)]] for case in cases]


@pytest.mark.parametrize(
    "name",
    [name if name in QUICK else pytest.param(name, marks=pytest.mark.slow) for name in SUITES],
)
def test_every_test_ends_as_under_the_courses_runner(name, tmp_path):
    course = SUITES[name]
    toml = (
        f'[[tasks]]\nname = "t"\nkind = "pytest"\nfile = "{course.file}"\n'
        f'tests = {json.dumps(course.tests)}\npoints = {{ "*" = 10 }}\n'
    )
    plain = {
        style: plain_outcomes(course, source, tmp_path / style)
        for style, source in course.solutions.items()
    }
    for solution in ({}, {f"solution/{course.file}": course.solutions["right"]}):
        suite, scores = suite_in(tmp_path / "course", toml, course.files | solution), {}
        for style, source in course.solutions.items():
            # One explanation for each course shows that making it causes no fault.
            explain = style == "wrong values" and not solution
            result = score(suite, {course.file: source}, explain)
            graded, where = graded_outcomes(suite, result), (style, list(solution))
            if course.runner == "pytest":
                assert dict(graded) == dict(plain[style]), where
            else:
                # The two name tests differently, and pytest takes classes as they are written.
                assert sorted(map(by_method, graded)) == sorted(map(by_method, plain[style])), where
            scores[style] = result.score
        assert scores.pop("right") == 10 > min(scores.values())


def by_method(ending):
    name, outcome = ending
    if "DocTestCase" in name or name.startswith("hw."):
        return "doctest", outcome
    method = name.replace(".", "::").split("::")[-1]
    return method.partition("[")[0], outcome
