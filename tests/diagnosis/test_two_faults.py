"""Code with two faults gets a true name, and an example that shows the mistake named."""

import pytest

from tests.kit.tools import RIGHT_QUEENS
from tests.support import RIGHT_SEARCH, grade_source, task_of

STARTS_AT_ZERO = "(-math.inf if maximising else math.inf)", "(0 if maximising else math.inf)"
ONE_SIDED = "if prune and alpha >= beta:", "if prune and maximising and alpha >= beta:"
CRASHES_ON_FOUR = "    for move in", "    [0, 0, 0, 0][len(game.actions(state))]\n    for move in"


def alphabeta_with(*changes):
    source = RIGHT_SEARCH
    for old, new in changes:
        assert old in source
        source = source.replace(old, new)
    return task_of(grade_source(source), "alphabeta")


@pytest.mark.slow
def test_each_of_two_mistakes_has_an_example_that_it_alone_fails():
    task = alphabeta_with(STARTS_AT_ZERO, ONE_SIDED)
    faults = {fault.diagnosis: fault.finding.criterion for fault in task.faults}
    assert faults == {"best-starts-at-zero": "value", "one-sided-pruning": "pruning"}
    assert (task.diagnosis, *task.other_diagnoses) == tuple(faults)


def test_a_crash_does_not_silence_a_mistake_that_costs_less():
    crash, mistake = alphabeta_with(ONE_SIDED, CRASHES_ON_FOUR).faults
    assert (mistake.diagnosis, mistake.finding.error) == ("one-sided-pruning", "")
    assert (crash.diagnosis, crash.finding.error[:10]) == (None, "IndexError")


def test_one_mistake_gets_one_example():
    assert [fault.diagnosis for fault in alphabeta_with(ONE_SIDED).faults] == ["one-sided-pruning"]


def test_two_missing_checks_of_queens_are_not_taken_for_a_third():
    source = RIGHT_QUEENS.replace("c != column and abs(c - column)", "(c - column)")
    source = source.replace("abs(r - rows[0])", "(r - rows[0])")
    task = task_of(grade_source(source, "n-queens"), "solve")
    assert {task.diagnosis, *task.other_diagnoses} == {"no-column-check", "one-diagonal-only"}


def test_a_mistake_that_undoes_itself_is_shrunk_four_plies_at_a_time():
    passed_on = "depth - 1, *((alpha, beta) if maximising else (beta, alpha)), prune"
    task = alphabeta_with(("depth - 1, alpha, beta, prune", passed_on))
    assert (task.diagnosis, task.counterexample) == ("bounds-swapped", {"tree": [[[1, 2]]]})
