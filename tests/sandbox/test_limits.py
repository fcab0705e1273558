"""Code that runs away is stopped, and a busy machine is never taken for it."""

import subprocess
import sys

import pytest

from grader.contract.suite import needs_of
from grader.sandbox import watch
from grader.sandbox.launcher import LAYERS_OFF_VARIABLE, server_for
from tests.sandbox.misbehaving import FAILURES, on_huge_values
from tests.support import RIGHT_SEARCH, grade_source, suite_of, task_of

WINDOWS_MODE = "fork,landlock,seccomp,user,limits,memory"
TIMEOUTS = {
    "loop",
    "loop that swallows exceptions",
    "loop with the timer off",
    "sleep",
    "print flood",
}


def graded(name):
    seconds = 0.3 if name in TIMEOUTS else None
    if name == "memory":
        # On a virtual machine, memory that was never touched can cost seconds of CPU time.
        seconds = 30
    return grade_source(on_huge_values(FAILURES[name]), cpu_seconds=seconds)


def failed_families(result):
    return {
        (task.name, family)
        for task in result.tasks
        for criterion in task.criteria.values()
        for family, passed in criterion.families.items()
        if not passed
    }


@pytest.mark.parametrize("name", FAILURES)
def test_a_runaway_fails_only_the_family_that_it_touches(name):
    result = graded(name)
    assert failed_families(result) == {("minimax", "huge values")}
    finding = task_of(result, "minimax").finding
    assert finding.snippet and len(finding.output + finding.error) < 3000


@pytest.mark.parametrize("off", ["memory", WINDOWS_MODE])
@pytest.mark.parametrize(
    ("name", "problem"), [("memory", "memory"), ("sleep", "slept"), ("hard exit", "ended")]
)
@pytest.mark.slow
def test_the_grader_enforces_what_the_system_does_not(off, name, problem, monkeypatch):
    monkeypatch.setenv(LAYERS_OFF_VARIABLE, off)
    result = graded(name)
    assert failed_families(result) == {("minimax", "huge values")}
    assert problem in task_of(result, "minimax").finding.problem
    assert "memory" not in result.sandbox


def test_a_timeout_says_where_the_code_was():
    finding = task_of(graded("loop"), "minimax").finding
    assert [line.function for line in finding.traceback] == ["spin"]


def test_a_traceback_has_only_the_students_lines():
    result = grade_source(RIGHT_SEARCH.replace("game.result(state, move)", "game.result(state, 7)"))
    finding = task_of(result, "minimax").finding
    assert [(line.file, line.function) for line in finding.traceback] == [
        ("search.py", "minimax"),
        ("search.py", "search"),
    ]
    assert finding.error.startswith("IllegalMove: 7 is not a move")


@pytest.mark.slow
def test_scores_are_the_same_on_a_saturated_machine():
    sources = [RIGHT_SEARCH, RIGHT_SEARCH.replace("value > best if", "value >= best if")]
    sources.append(on_huge_values("spin(0.4)"))  # Well inside the limit, but only in CPU time.
    quiet = [grade_source(source) for source in sources]
    busy = "import time\nend = time.time() + 60\nwhile time.time() < end: pass"
    hogs = [subprocess.Popen([sys.executable, "-c", busy]) for _ in range(6)]
    try:
        assert [grade_source(source) for source in sources] == quiet
    finally:
        for hog in hogs:
            hog.kill()
            hog.wait()
    assert quiet[2].score == 100


def test_a_starved_child_is_an_error_and_never_a_zero(monkeypatch):
    monkeypatch.setattr(watch, "usage", lambda pid: watch.Usage(0, True, 1, 1))
    monkeypatch.setattr(watch, "_WALL_FACTOR", 0)
    monkeypatch.setattr(watch, "_WALL_MARGIN_SECONDS", 0.3)
    result = grade_source(on_huge_values("threading.Event().wait(3)"))
    assert (result.status, result.score) == ("error", None)


def test_a_lost_server_is_replaced():
    grade_source(RIGHT_SEARCH)
    server_for(needs_of(suite_of()))._process.kill()
    assert grade_source(RIGHT_SEARCH).score == 100
