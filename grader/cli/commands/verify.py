from collections.abc import Collection, Iterator, Sequence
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
from grader.assignment.checks import find_problems, find_warnings
from grader.assignment.loading import Assignment, chosen_seed, load_assignment, new_seed
from grader.cli import FAILED_CHECK
from grader.cli.arguments import AssignmentName, Seed
from grader.contract.kind import Trial
from grader.core.errors import InputError
from grader.core.progress import progress
from grader.core.text import number, plural, printable
from grader.grading.verification import (
    INSTRUCTORS,
    Row,
    SolutionCheck,
    check_solutions,
    faults_in_tests,
    trials,
    verify,
)
from grader.submission.items import Refused
from grader.submission.reading import read_submission
from grader.submission.selection import select_program


def command(
    name: AssignmentName,
    seed: Seed = None,
    solution: Annotated[
        Path | None,
        typer.Option(metavar="PATH", help="Your own solution; by default, the folder solution/."),
    ] = None,
    tables: Annotated[
        bool,
        typer.Option("--tables", help="Also list what each right style and known mistake scores."),
    ] = False,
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
    with progress("Trying solutions in the sandbox"):
        checks = list(check_solutions(kinds, suite))
        problems = [f"{each.subject} {each.problem}" for each in checks if each.problem]
        problems += [each.text for each in find_problems(assignment)]
        problems += faults_in_tests(suite, public_suite)
    with progress("Playing matches"):
        played = dict(trials(kinds, suite))
    problems += [f"{task}: {each}" for task, trial in played.items() for each in trial.problems]
    problems += [f"{row.subject} {row.problem}" for row in rows if row.problem]
    warnings = [f"{each.subject} {each.warning}" for each in checks if each.warning]
    warnings += [f"{task}: {each}" for task, trial in played.items() for each in trial.warnings]
    warnings += [*find_warnings(assignment), *_unchecked(assignment, rows, checks, played)]

    for label, lines in (("problem", problems), ("warning", warnings)):
        for line in lines:
            print(printable(f"{label}: {line.rstrip('.')}."))
    for check in checks:
        if not check.problem:
            print(printable(f"{check.subject} earns every point in the sandbox."))
    for trial in played.values():
        _print_trial(trial)
    if tables:
        _print_tables(rows)
    if problems:
        to_repeat = "" if chosen else f", with --seed {drawn}"
        print(f"{plural(len(problems), 'problem')}{to_repeat}.")
        raise typer.Exit(FAILED_CHECK)
    if rows:
        right = sum(row.right for row in rows)
        summary = f"{plural(right, 'right style')} accepted, "
        summary += f"{plural(len(rows) - right, 'mistake')} caught."
        print(summary if tables else f"{summary} Add --tables to see each one's score.")


def _unchecked(
    assignment: Assignment,
    rows: Sequence[Row],
    checks: Sequence[SolutionCheck],
    played: Collection[str],
) -> Iterator[str]:
    advice = "pass yours with --solution"
    for task in (task for _, task in assignment.tasks if task.name not in played):
        solutions = {each.whose for each in checks if each.task in (task.name, "")}
        if not solutions and all(row.hidden.name != task.name for row in rows):
            yield f"{task.name} has no models, so nothing was verified for it; {advice}"
        elif not solutions:
            yield f"no solution to {task.name} was run in the sandbox; {advice}"
        elif task.adapter and INSTRUCTORS not in solutions:
            yield f"{task.adapter.file} needs a solution to be run for {task.name}; {advice}"


def _print_trial(trial: Trial) -> None:
    if trial.table:
        table = Table(*trial.table[0], box=box.SIMPLE_HEAD)
        for row in trial.table[1:]:
            table.add_row(*row)
        Console(highlight=False, markup=False).print(table)
    for remark in trial.remarks:
        print(remark)


def _print_tables(rows: Sequence[Row]) -> None:
    console = Console(highlight=False, markup=False)
    for (task, most), group in groupby(rows, lambda row: (row.hidden.name, row.hidden.max_score)):
        table = Table(f"{task}, out of {number(most)}", "Hidden", "Public", "", box=box.SIMPLE_HEAD)
        for row in group:
            verdict = row.problem or ("right: accepted" if row.right else "caught")
            scores = number(row.hidden.score), number(row.public.score)
            table.add_row(row.name, *scores, Text(verdict, "bold red" if row.problem else "green"))
        console.print(table)
