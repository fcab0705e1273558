from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import Annotated

import typer
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from grader.assignment.building import build_suite
from grader.assignment.contradictions import cautions, contradictions, omissions
from grader.assignment.loading import Assignment, load_assignment
from grader.assignment.seeds import chosen_seed, new_seed
from grader.cli import FAILED_CHECK
from grader.cli.arguments import AssignmentName, Seed
from grader.core.errors import InputError
from grader.core.progress import progress
from grader.core.text import number, plural, printable
from grader.grading.verification import (
    INSTRUCTORS,
    Row,
    SolutionCheck,
    check_solutions,
    faults_in_tests,
    verify,
)
from grader.submission.reading import read_submission
from grader.submission.selection import Refused, select_program


def command(
    name: AssignmentName,
    seed: Seed = None,
    solution: Annotated[
        Path | None,
        typer.Option(metavar="PATH", help="Your own solution; by default, the folder solution/."),
    ] = None,
) -> None:
    """Show that the cases accept right solutions and catch every known mistake."""
    assignment = load_assignment(name)
    chosen = chosen_seed(seed, assignment.folder)
    drawn = chosen or new_seed()
    with progress("Making the cases"):
        kinds, suite = assignment.kinds(), build_suite(assignment, drawn)
    if solution is not None:
        try:
            suite = replace(suite, solution=read_submission(solution))
            select_program(suite, suite.solution)
        except Refused as refusal:
            raise InputError(f"{solution}: {refusal}") from None
    with progress("Trying every right style and known mistake"):
        public_suite = build_suite(assignment)
        rows = list(verify(kinds, suite, public_suite))
    _print_tables(rows)
    with progress("Trying solutions in the sandbox"):
        checks = list(check_solutions(kinds, suite))
        faults = [*omissions(assignment), *contradictions(assignment)]
        faults += faults_in_tests(suite, public_suite)
    warnings = [*cautions(assignment), *_unchecked(assignment, rows, checks)]
    for task, whose, problem, caution in checks:
        subject = f"{task}: {whose}" if task else whose
        if problem:
            faults.append(f"{subject} {problem}")
        else:
            print(printable(f"{subject} earns every point in the sandbox."))
        warnings += [f"{subject} {caution}"] if caution else []
    for label, lines in (("warning", warnings), ("problem", faults)):
        for line in lines:
            print(printable(f"{label}: {line.rstrip('.')}."))
    if problems := sum(bool(row.problem) for row in rows) + len(faults):
        print(f"{plural(problems, 'problem')}{'' if chosen else f', with --seed {drawn}'}.")
        raise typer.Exit(FAILED_CHECK)
    if right := sum(row.right for row in rows):
        caught = plural(len(rows) - right, "mistake")
        print(f"{plural(right, 'right style')} accepted, {caught} caught.")


def _unchecked(
    assignment: Assignment, rows: Sequence[Row], checks: Sequence[SolutionCheck]
) -> Iterator[str]:
    advice = "pass yours with --solution"
    for _, task in assignment.tasks:
        solutions = {each.whose for each in checks if each.task in (task.name, "")}
        if not solutions and all(row.hidden.name != task.name for row in rows):
            yield f"{task.name} has no models, so nothing was verified for it; {advice}"
        elif not solutions:
            yield f"no solution to {task.name} was run in the sandbox; {advice}"
        elif task.adapter and INSTRUCTORS not in solutions:
            yield f"{task.adapter.file} needs a solution to be run for {task.name}; {advice}"


def _print_tables(rows: Sequence[Row]) -> None:
    console = Console(highlight=False, markup=False)
    for (task, most), group in groupby(rows, lambda row: (row.hidden.name, row.hidden.max_score)):
        table = Table(f"{task}, out of {number(most)}", "Hidden", "Public", "", box=box.SIMPLE_HEAD)
        for row in group:
            verdict = row.problem or ("right: accepted" if row.right else "caught")
            scores = number(row.hidden.score), number(row.public.score)
            table.add_row(row.name, *scores, Text(verdict, "bold red" if row.problem else "green"))
        console.print(table)
