from itertools import groupby

import typer
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from grader.assignment.loading import load_assignment
from grader.assignment.seeds import chosen_seed, new_seed
from grader.cli import FAILED_CHECK
from grader.cli.arguments import AssignmentName, Seed
from grader.text import number, plural
from grader.verification import verify


def command(name: AssignmentName, seed: Seed = None) -> None:
    """Show that the cases accept every right style and catch every known mistake."""
    assignment = load_assignment(name)
    chosen = chosen_seed(seed, assignment.folder)
    drawn = chosen or new_seed()
    rows = list(verify(assignment, drawn))
    console = Console(highlight=False, markup=False)
    for (task, most), group in groupby(rows, lambda row: (row.hidden.name, row.hidden.max_score)):
        table = Table(f"{task}, out of {number(most)}", "Hidden", "Public", "", box=box.SIMPLE_HEAD)
        for row in group:
            verdict = row.problem or ("right: accepted" if row.right else "caught")
            scores = number(row.hidden.score), number(row.public.score)
            table.add_row(row.name, *scores, Text(verdict, "bold red" if row.problem else "green"))
        console.print(table)
    for _, untested in assignment.tasks:
        if all(row.hidden.name != untested.name for row in rows):
            print(f"{untested.name} has no models, so nothing was verified for it.")
    if problems := sum(bool(row.problem) for row in rows):
        print(f"{plural(problems, 'problem')}{'' if chosen else f', with --seed {drawn}'}.")
        raise typer.Exit(FAILED_CHECK)
    right = sum(row.right for row in rows)
    print(
        f"{plural(right, 'right style')} accepted, {plural(len(rows) - right, 'mistake')} caught."
    )
