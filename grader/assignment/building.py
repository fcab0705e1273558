"""Making an assignment's cases."""

from __future__ import annotations

from grader.assignment.ladder import ModelLadder
from grader.assignment.loading import Assignment
from grader.dice import Dice
from grader.suite import Suite, TaskSuite

# Ladders depend on the assignment alone and learn as they are used, so suites share them.
_ladders: dict[str, list[ModelLadder]] = {}
_LADDERS_KEPT = 8


def build_suite(assignment: Assignment, seed: str | None = None) -> Suite:
    """The hidden cases for a seed, or with None the public cases, which no seed gives."""
    digest = assignment.digest()
    if digest not in _ladders:
        if len(_ladders) >= _LADDERS_KEPT:
            _ladders.clear()
        _ladders[digest] = [ModelLadder(maker) for maker in assignment.makers()]
    tasks = []
    for ladder in _ladders[digest]:
        task = ladder.maker.task
        if seed is None:
            cases = ladder.public_cases
        else:
            cases = ladder.maker.cases(Dice("hidden").split(seed).split(task.name))
        tasks.append(TaskSuite(task, ladder.judge, cases, ladder))
    return Suite(assignment.about, tasks, assignment.packages, assignment.provided)
