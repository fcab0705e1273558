from pathlib import Path
from typing import Annotated

import typer

from grader.assignment.copying import copy_assignment
from grader.assignment.loading import SETTINGS_FILE, load_assignment
from grader.assignment.seeds import SEED_FILE
from grader.cli.arguments import AssignmentName


def command(
    name: AssignmentName,
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new or empty folder.")],
) -> None:
    """Start an assignment from a bundled one or last term's, with a new seed."""
    copy_assignment(load_assignment(name), folder)
    print(f"Edit {folder / SETTINGS_FILE}, then run `grader verify {folder}`.")
    print(f"{folder / SEED_FILE} makes the hidden cases: keep it from students.")
