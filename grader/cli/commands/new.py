import shlex
from pathlib import Path
from typing import Annotated

import typer

from grader.assignment.copying import copy_assignments
from grader.assignment.loading import SEED_FILE, SETTINGS_FILE, load_assignment
from grader.core.text import listing, printable


def command(
    names: Annotated[
        list[str],
        typer.Argument(metavar="ASSIGNMENT...", help="Folders or bundled names, to be combined."),
    ],
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new or empty folder.")],
) -> None:
    """Start an assignment from bundled ones or last term's, with a new seed."""
    left_behind = copy_assignments(list(map(load_assignment, names)), folder)
    lines = [
        f"Edit {folder / SETTINGS_FILE}, then run `grader verify {shlex.quote(str(folder))}`.",
        f"{folder / SEED_FILE} makes the hidden cases: keep it from students.",
    ]
    if left_behind:
        lines.append(f"Not copied: {listing(left_behind)}.")
    print(printable("\n".join(lines)))
