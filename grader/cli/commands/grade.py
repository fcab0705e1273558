from collections import Counter
from functools import partial
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from grader.assignment.loading import load_assignment
from grader.assignment.seeds import chosen_seed, new_seed
from grader.batch.coordinator import grade_class
from grader.batch.local import available_cores, run_locally
from grader.cli import GRADER_FAULT
from grader.cli.arguments import AssignmentName, Seed
from grader.intake.discovery import discover
from grader.store.folder import OutputFolder
from grader.store.reports import entries, publish


def command(
    name: AssignmentName,
    submissions: Annotated[Path, typer.Argument(help="A folder or zip of submissions.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where the results go.")],
    seed: Seed = None,
    jobs: Annotated[int | None, typer.Option(min=1, help="Workers; by default, all cores.")] = None,
) -> None:
    """Grade a class on hidden cases."""
    assignment = load_assignment(name)
    seed = chosen_seed(seed, assignment.folder)
    found = discover(submissions)
    folder = OutputFolder(out)
    execute = partial(run_locally, workers=min(jobs or available_cores(), len(found)))
    with folder.claim(assignment.about):
        seed = seed or folder.seed() or new_seed()
        folder.keep_seed(seed)
        columns = (*Progress.get_default_columns(), MofNCompleteColumn())
        # No refresh thread: workers are forked while the bar is showing.
        with Progress(*columns, console=Console(stderr=True), auto_refresh=False) as progress:
            bar = progress.add_task("Grading", total=len(found))
            advance = partial(progress.update, bar, advance=1, refresh=True)
            changes = grade_class(assignment, found, folder, seed, execute, advance)
        publish(folder)
        statuses = Counter(entry.result.status for entry in entries(folder))
    print(f"{changes.graded} graded now, {changes.unchanged} unchanged. Results are in {out}.")
    if statuses["error"]:
        raise typer.Exit(GRADER_FAULT)
