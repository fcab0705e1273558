"""The time for a whole submission. The tests count what was charged, and never the clock."""

from dataclasses import replace

import pytest

from grader.grading import runner
from grader.sandbox import watch
from grader.sandbox.watch import Deadline
from tests.sandbox.misbehaving import on_huge_values
from tests.sandbox.programs import SPIN, around
from tests.support import RIGHT_SEARCH, suite_of, task_of

SLOW = around(SPIN, "spin(0.1); return right(game, state)")


@pytest.fixture
def deadlines(monkeypatch):
    made = []
    monkeypatch.setattr(runner, "Deadline", lambda *a: made.append(Deadline(*a)) or made[-1])
    return made


def graded(source, seconds, clock_seconds=None):
    suite = replace(suite_of(), submission_seconds=seconds)
    return runner.grade(suite, {"search.py": source.encode()}, clock_seconds)


def test_a_slow_task_keeps_what_it_earned_and_leaves_time_for_the_others(deadlines):
    result = graded(SLOW, 3)
    slow = task_of(result, "minimax")
    assert 0 < slow.score < 30 and result.score == slow.score + 70
    assert "time for the whole submission" in slow.finding.problem
    assert ["submission's time ran out" in each.cause for each in result.concerns] == [True]
    assert deadlines[0].spent < 3.5


def test_without_the_key_there_is_no_deadline(deadlines):
    assert graded(RIGHT_SEARCH, None).score == 100
    deadlines[0].cpu_seconds = deadlines[0].asleep_seconds = 1e9
    assert deadlines[0].allows_waiting and not deadlines[0].has_passed()


@pytest.mark.parametrize(
    "waiting", ["threading.Event().wait(0.5)", "for _ in range(100_010): time.sleep(0.5)"]
)
def test_waiting_has_a_tenth_of_the_time_and_costs_no_other_task(waiting, deadlines):
    source = around("import threading, time", f"{waiting}\n    return right(game, state)")
    assert graded(source, 10).score == 70
    assert 1 <= deadlines[0].asleep_seconds < 2


def test_waiting_for_a_core_is_not_charged(deadlines, monkeypatch):
    monkeypatch.setattr(watch, "usage", lambda pid: watch.Usage(0, True, 1, 1))
    source = on_huge_values("threading.Event().wait(0.06)")
    assert (graded(source, 1).score, deadlines[0].spent) == (100, 0)


def test_a_platforms_clock_that_a_busy_machine_used_up_is_an_error(monkeypatch):
    monkeypatch.setattr(watch, "usage", lambda pid: watch.Usage(0, True, 1, 1))
    source = around("import threading", "threading.Event().wait(3); return right(game, state)")
    result = graded(source, None, clock_seconds=2)
    assert (result.status, result.score) == ("error", None)


def test_demo_code_that_uses_up_the_time_is_flagged():
    result = graded(f"{SPIN}spin(1.5)\n{RIGHT_SEARCH}", 1)
    assert (result.score, {task.state for task in result.tasks}) == (0, {"not loaded"})
    assert all("time ran out" in concern.cause for concern in result.concerns) and result.concerns
