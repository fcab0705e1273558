"""Running every model of a mistake on every rung, which is most of the time that a build takes."""

from __future__ import annotations

import multiprocessing
import signal
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from typing import NamedTuple

from grader.assignment.building import build_suite
from grader.assignment.loading import Assignment
from grader.batch.local import available_cores
from grader.kit.frozen import Table
from grader.suite import Behaviour, Ladder

# Fewer model runs than this take less time than starting a worker.
RUNS_PER_WORKER = 30_000


class _Column(NamedTuple):
    """One rung's distinct behaviours, and which of them each model shows."""

    behaviours: Sequence[Behaviour]
    choices: Sequence[int]


def tabulate(assignment: Assignment) -> list[Table]:
    """A table for each task."""
    parts = build_suite(assignment).tasks
    # A mistake's name matters only if students are told it, or if it caps a loss.
    named = {
        task: part.ladder
        for task, part in enumerate(parts)
        if assignment.about.reveal == "hints" or part.task.caps
    }
    runs = sum(len(ladder.rungs) * len(ladder.model_names) for ladder in named.values())
    workers = min(available_cores(), runs // RUNS_PER_WORKER)
    if workers > 1:
        tables = _in_parallel(assignment, named, workers)
    else:
        tables = {task: table_of(ladder) for task, ladder in named.items()}
    return [
        tables.get(task) or Table(part.ladder.rungs, (), (), ()) for task, part in enumerate(parts)
    ]


def table_of(ladder: Ladder) -> Table:
    return _table(ladder, [_column(ladder, rung) for rung in range(len(ladder.rungs))])


def _in_parallel(
    assignment: Assignment, ladders: dict[int, Ladder], workers: int
) -> dict[int, Table]:
    context = multiprocessing.get_context("spawn")
    pool = ProcessPoolExecutor(workers, context, signal.signal, (signal.SIGINT, signal.SIG_IGN))
    try:
        columns = {
            task: pool.map(partial(_column_in_worker, assignment, task), range(len(ladder.rungs)))
            for task, ladder in ladders.items()
        }
        return {task: _table(ladder, list(columns[task])) for task, ladder in ladders.items()}
    finally:
        pool.shutdown(cancel_futures=True)


def _column_in_worker(assignment: Assignment, task: int, rung: int) -> _Column:
    return _column(build_suite(assignment).tasks[task].ladder, rung)


def _column(ladder: Ladder, rung: int) -> _Column:
    behaviours: list[Behaviour] = []
    positions: dict[str, int] = {}
    choices = []
    for model in range(len(ladder.model_names)):
        behaviour = ladder.model_behaviour(model, rung)
        choices.append(positions.setdefault(repr(behaviour), len(behaviours)))
        if choices[-1] == len(behaviours):
            behaviours.append(behaviour)
    return _Column(behaviours, choices)


def _table(ladder: Ladder, columns: Sequence[_Column]) -> Table:
    """Models of one name that behave alike on every rung become one."""
    models = dict.fromkeys(
        zip(ladder.model_names, *(column.choices for column in columns), strict=True)
    )
    return Table(
        ladder.rungs,
        [name for name, *_ in models],
        [column.behaviours for column in columns],
        [choices for _, *choices in models],
    )
