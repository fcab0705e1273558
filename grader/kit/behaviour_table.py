"""Running every model of a mistake on every rung, which is most of a first build's time."""

from __future__ import annotations

import gc
from collections.abc import Mapping
from functools import partial

from grader.assignment.building import diagnostics_of
from grader.assignment.loading import Assignment
from grader.contract.diagnostics import BehaviourTable, Column
from grader.contract.judge import Behaviour
from grader.core.progress import progress
from grader.core.workers import available_cores, worker_pool

# Fewer model runs than this take less time than starting a worker.
RUNS_PER_WORKER = 20_000

# The positions of a task and of one of its rungs.
Place = tuple[int, int]


def tabulate(assignment: Assignment) -> list[BehaviourTable]:
    """A whole table for each task."""
    # A mistake's name matters only if students are told it, or if it caps a loss.
    tables = [
        diagnostics.table
        if assignment.about.reveal == "hints" or diagnostics.kind.task.caps
        else BehaviourTable(diagnostics.cases)
        for diagnostics in diagnostics_of(assignment)
    ]
    missing = {
        (task, rung): len(table.names)
        for task, table in enumerate(tables)
        for rung in range(len(table.cases) if table.names else 0)
        if not table.is_whole(rung)
    }
    made = _side_by_side(assignment, missing)
    return [
        whole(table, {rung: column for (each, rung), column in made.items() if each == task})
        for task, table in enumerate(tables)
    ]


def _side_by_side(assignment: Assignment, runs: Mapping[Place, int]) -> dict[Place, Column]:
    workers = min(available_cores(), sum(runs.values()) // RUNS_PER_WORKER)
    if workers < 2:
        return {}
    made, largest_first = {}, list(runs)[::-1]
    pool = worker_pool(workers)
    try:
        with progress("Trying every known mistake", len(runs)) as advance:
            columns = pool.map(partial(_column, assignment), largest_first)
            for place, column in zip(largest_first, columns, strict=True):
                made[place] = column
                advance()
    finally:
        pool.shutdown(cancel_futures=True)
    return made


def _column(assignment: Assignment, place: Place) -> Column:
    gc.freeze()  # The models live on, and collecting among them finds nothing.
    return diagnostics_of(assignment)[place[0]].table.column(place[1])


def whole(table: BehaviourTable, made: Mapping[int, Column]) -> BehaviourTable:
    """`made` are columns that need no filling. Models of one name that behave alike get one row,
    and nothing is left of the order in which the columns were filled."""
    rungs = range(len(table.cases) if table.names else 0)
    columns = [made.get(rung) or table.column(rung) for rung in rungs]
    by_model = zip(table.names, *(column.choices for column in columns), strict=True)
    names, *by_rung = [*zip(*dict.fromkeys(by_model), strict=True)] or [()]
    compact = []
    for column, choices in zip(columns, by_rung, strict=True):
        places = {old: new for new, old in enumerate(dict.fromkeys(choices))}
        behaviours: list[Behaviour] = [column.behaviours[old] for old in places]
        compact.append(Column(behaviours, [places[old] for old in choices]))
    return BehaviourTable(table.cases, names, compact)
