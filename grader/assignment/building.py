"""Making an assignment's cases."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from functools import cache, partial

from grader.assignment.loading import Assignment
from grader.contract.suite import Suite, TaskSuite
from grader.core.dice import Dice
from grader.core.errors import InputError
from grader.core.program import importable_names
from grader.core.scoring import total
from grader.core.tasks import About
from grader.core.text import listing, number
from grader.diagnosis.diagnostic_cases import ModelDiagnostics

# Diagnostic cases depend only on the assignment, and cache what they compute, so suites share them.
_diagnostics: dict[str, list[ModelDiagnostics]] = {}
_MOST_ASSIGNMENTS_CACHED = 8


def diagnostics_of(assignment: Assignment) -> list[ModelDiagnostics]:
    digest = assignment.digest()
    if digest not in _diagnostics:
        if len(_diagnostics) >= _MOST_ASSIGNMENTS_CACHED:
            _diagnostics.clear()
        _diagnostics[digest] = [
            ModelDiagnostics(kind, assignment.cases_written_for(kind, hidden_too=False))
            for kind in assignment.kinds()
        ]
    return _diagnostics[digest]


def build_suite(assignment: Assignment, seed: str | None = None) -> Suite:
    """The hidden cases for a seed, or with None the public cases, which no seed gives."""
    tasks = [
        _task_suite(assignment, diagnostics, seed) for diagnostics in diagnostics_of(assignment)
    ]
    worth = total(points for part in tasks for points in part.task.points.values())
    unseen = total([assignment.about.max_score, -worth])
    notes = manual_marking_notes(assignment.about) if seed is None else []
    if unseen:
        notes.append(f"Only hidden cases test {number(unseen)} of the points, which are left out.")
    with_tests = _files_with_tests(assignment, hidden_too=seed is not None)
    provided = _provided(assignment)
    code = (path for path in with_tests if path.endswith(".py") and path not in provided)
    return Suite(
        replace(assignment.about, max_score=worth),
        tasks,
        assignment.packages,
        provided,
        assignment.starters,
        assignment.rescue,
        assignment.submission_seconds,
        assignment.solution,
        _locked(assignment, with_tests),
        notes,
        sorted(importable_names(code)),
    )


def _files_with_tests(assignment: Assignment, *, hidden_too: bool) -> dict[str, bytes]:
    files: dict[str, bytes] = {}
    for materials in assignment.materials.values():
        files |= materials.public
        if hidden_too:
            files |= materials.hidden
    return files


def _provided(assignment: Assignment) -> dict[str, bytes]:
    """Includes the public tests' supporting files, which a student's file may import."""
    public = _files_with_tests(assignment, hidden_too=False)
    names = (name for each in assignment.materials.values() for name in each.locked)
    return assignment.provided | {name: public[name] for name in names if name in public}


def _locked(assignment: Assignment, with_tests: Mapping[str, bytes]) -> dict[str, bytes]:
    """The starter's ini file and conftest.py come with the tests too, and are never editable."""
    editable = set(assignment.editable) - set(assignment.starter)
    names = {name for each in assignment.materials.values() for name in each.locked} - editable
    return {name: with_tests[name] for name in with_tests if name in names} | assignment.framework


def manual_marking_notes(about: About) -> list[str]:
    """What an automatic score must say about the questions that it leaves out."""
    if not about.manual:
        return []
    names = listing([f"`{name}`" for name in about.manual])
    return [f"Staff mark {names}, for {number(total(about.manual.values()))} more points."]


def _task_suite(
    assignment: Assignment, diagnostics: ModelDiagnostics, seed: str | None
) -> TaskSuite:
    kind, task = diagnostics.kind, diagnostics.kind.task
    if seed is None:
        cases = diagnostics.public_cases
        untested = kind.hidden_criteria() if cases else task.points
        task = replace(task, points={c: p for c, p in task.points.items() if c not in untested})
    else:
        cases = [
            *diagnostics.graded_cases(Dice("hidden").split(seed).split(task.name)),
            *assignment.cases_written_for(kind, hidden_too=True),
        ]
        if not cases:
            raise InputError(f"task {task.name} has no cases; add `own_cases` to it")
    losses_of = cache(partial(diagnostics.losses_of, cases))
    return TaskSuite(
        task,
        diagnostics.judge,
        cases,
        diagnostics,
        losses_of,
        kind.stand_in(),
        kind.uses_stand_ins,
    )
