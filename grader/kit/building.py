"""Building what students receive: the handout, the starter and check.pyz.

check.pyz has no models, so each one is run on every diagnostic case beforehand. That takes most of
a first build's time.
"""

from __future__ import annotations

import gc
import os
import re
import sys
from collections.abc import Mapping
from functools import partial
from pathlib import Path

from grader.assignment.building import build_suite, diagnostics_of
from grader.assignment.handout import HANDOUT_FILE, render_handout
from grader.assignment.loading import (
    SEED_FILE,
    SEED_VARIABLE,
    SETTINGS_FILE,
    STARTER_FOLDER,
    Assignment,
    read_seed,
)
from grader.assignment.starters import support_files
from grader.contract.diagnostics import BehaviourTable, Column
from grader.core.errors import InputError
from grader.core.progress import progress
from grader.core.workers import available_cores, worker_pool
from grader.kit.archive import archive_members, as_archive, refuse_seeds
from grader.kit.frozen import KitData
from grader.kit.writing import File, is_zip_name

CHECK_FILE = "check.pyz"
WAIT = "Trying every known mistake on the public cases. The first time, that can take a minute..."

# Fewer model runs than this take less time than starting a worker.
RUNS_PER_WORKER = 20_000

# The positions of a task and of one of its diagnostic cases.
Place = tuple[int, int]


def readable_files(assignment: Assignment) -> dict[str, File]:
    """All of the kit but check.pyz."""
    texts: dict[str, bytes] = {}
    starter = assignment.starter
    conventions = [kind.judge().convention for kind in assignment.kinds()]
    for convention in conventions:
        texts |= {name: text.encode() for name, text in support_files(convention).items()}
        texts |= {name: text.encode() for name, text in convention.scripts.items()}
    if taken := {name for convention in conventions for name in convention.project_files}:
        # Students unzip the kit into a project that has files of these names.
        texts = {name: text for name, text in texts.items() if name not in taken}
        starter = {f"{STARTER_FOLDER}/{name}": content for name, content in starter.items()}
    texts |= starter
    for materials in assignment.materials.values():
        texts |= materials.public
    texts[HANDOUT_FILE] = render_handout(assignment).encode()
    refuse_seeds(texts, known_seeds(assignment))
    return {name: File(content) for name, content in texts.items()}


def check_archive(assignment: Assignment, python: tuple[int, int]) -> File:
    """`python` is the version that will grade the class."""
    data = KitData(build_suite(assignment), python)
    members = archive_members("grader.kit.check", data, tabulate(assignment), assignment.scripts)
    refuse_seeds(members, known_seeds(assignment))
    return as_archive(members)


def known_seeds(assignment: Assignment) -> list[str | None]:
    return [read_seed(assignment.folder), os.environ.get(SEED_VARIABLE, "").strip()]


def python_version(text: str | None) -> tuple[int, int]:
    """By default, that of the Python which is running."""
    if text is None:
        return sys.version_info[:2]
    match = re.fullmatch(r"3\.(\d\d)(\.\d+)?", text.strip())
    if match is None or int(match[1]) < 10:
        raise InputError(f"--python cannot be {text!r}; give a version from 3.10 on, such as 3.12")
    return 3, int(match[1])


def check_destination(assignment: Assignment, out: Path, *, for_students: bool) -> None:
    if out.resolve().is_relative_to((assignment.folder / STARTER_FOLDER).resolve()):
        raise InputError(f"{out} is inside the assignment's starter; choose another --out")
    if for_students and not is_zip_name(out):
        for name in (SETTINGS_FILE, SEED_FILE):
            if (out / name).exists():
                raise InputError(
                    f"{out} holds {name}, which students should not receive; choose another --out"
                )


def tabulate(assignment: Assignment) -> list[BehaviourTable]:
    """For each task, a table with every column filled in."""
    tables: list[BehaviourTable] = []
    for diagnostics in diagnostics_of(assignment):
        # A mistake's name matters only if students are told it, or if it caps a loss.
        if assignment.about.reveal == "hints" or diagnostics.kind.task.caps:
            tables.append(diagnostics.table)
        else:
            tables.append(BehaviourTable(diagnostics.cases))
    runs_needed = {
        (task, index): len(table.names)
        for task, table in enumerate(tables)
        for index in range(len(table.cases))
        if table.names and not table.is_whole(index)
    }
    filled = _fill_in_parallel(assignment, runs_needed)
    return [
        compacted(table, {index: column for (t, index), column in filled.items() if t == task})
        for task, table in enumerate(tables)
    ]


def _fill_in_parallel(assignment: Assignment, runs: Mapping[Place, int]) -> dict[Place, Column]:
    """Empty if there is too little work to share."""
    workers = min(available_cores(), sum(runs.values()) // RUNS_PER_WORKER)
    if workers < 2:
        return {}
    filled, largest_first = {}, list(runs)[::-1]
    pool = worker_pool(workers)
    try:
        with progress("Trying every known mistake", len(runs)) as advance:
            columns = pool.map(partial(_column, assignment), largest_first)
            for place, column in zip(largest_first, columns, strict=True):
                filled[place] = column
                advance()
    finally:
        pool.shutdown(cancel_futures=True)
    return filled


def _column(assignment: Assignment, place: Place) -> Column:
    gc.freeze()  # The models are never freed, so the collector need not look through them.
    task, index = place
    return diagnostics_of(assignment)[task].table.column(index)


def compacted(table: BehaviourTable, filled: Mapping[int, Column]) -> BehaviourTable:
    """A plain copy, in which models of one name that behave alike share a row. Any column that is
    not among those `filled` already is filled in here."""
    if not table.names:
        return BehaviourTable(table.cases)
    columns = [filled.get(index) or table.column(index) for index in range(len(table.cases))]
    rows = zip(table.names, *(column.choices for column in columns), strict=True)
    names, *choices_by_case = zip(*dict.fromkeys(rows), strict=True)
    compact = []
    for column, choices in zip(columns, choices_by_case, strict=True):
        # Renumbered, so that the kit does not depend on the order in which models were run.
        numbers = {old: new for new, old in enumerate(dict.fromkeys(choices))}
        behaviours = [column.behaviours[old] for old in numbers]
        compact.append(Column(behaviours, [numbers[old] for old in choices]))
    return BehaviourTable(table.cases, names, compact)
