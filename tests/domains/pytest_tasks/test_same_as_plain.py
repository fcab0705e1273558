"""For honest code, each test ends as it does under the course's own runner."""

import json
import os
import subprocess
import sys

import pytest

from grader.assignment.building import build_suite
from tests.domains.pytest_tasks.suites import SUITES
from tests.support import assignment_of, grade_files, write_files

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


def plain_outcomes(suite, solution, folder):
    write_files(folder, {**suite.files, suite.file: solution})
    command = [sys.executable, "-B", "-c", RUNNERS[suite.runner], *suite.tests]
    environment = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    subprocess.run(command, cwd=folder, env=environment, capture_output=True, check=True)
    return json.loads((folder / "ended.json").read_text())


def graded_outcomes(assignment, suite, solution):
    """A test that is left out of the score counts as skipped."""
    result = grade_files(assignment, {suite.file: solution})
    assert result.status == "graded", result.staff.faults
    assert not result.staff.faults and not any(each.holds for each in result.concerns)
    passed = result.tasks[0].criteria["*"].families
    cases = [
        case for case in build_suite(assignment, "test").tasks[0].cases if case.expected.weight
    ]
    words = {True: "passed", False: "failed", None: "skipped"}
    return [[case.family, words[passed.get(case.family)]] for case in cases], result


@pytest.mark.parametrize("with_solution", [False, True], ids=["alone", "with a solution"])
@pytest.mark.parametrize("name", SUITES)
def test_every_test_ends_as_under_the_courses_runner(name, with_solution, tmp_path):
    suite = SUITES[name]
    toml = (
        f'[[tasks]]\nname = "t"\nkind = "pytest"\nfile = "{suite.file}"\n'
        f'tests = {json.dumps(suite.tests)}\npoints = {{ "*" = 10 }}\n'
    )
    solution = {f"solution/{suite.file}": suite.solutions["right"]} if with_solution else {}
    assignment = assignment_of(tmp_path / "course", toml, suite.files | solution)
    scores = {}
    for style, source in suite.solutions.items():
        plain = plain_outcomes(suite, source, tmp_path / style)
        graded, result = graded_outcomes(assignment, suite, source)
        if suite.runner == "pytest":
            assert dict(graded) == dict(plain), style
        else:
            # The two name tests differently, and pytest takes classes as they are written.
            assert sorted(map(by_method, graded)) == sorted(map(by_method, plain)), style
        scores[style] = result.score
    assert scores.pop("right") == 10 > min(scores.values())


def by_method(ending):
    name, outcome = ending
    if "DocTestCase" in name or name.startswith("hw."):
        return "doctest", outcome
    method = name.replace(".", "::").split("::")[-1]
    return method.partition("[")[0], outcome
