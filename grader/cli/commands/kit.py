import sys
from pathlib import Path
from typing import Annotated

import typer

from grader.assignment.loading import load_assignment
from grader.cli.arguments import AssignmentName
from grader.kit.building import (
    CHECK_FILE,
    WAIT,
    check_archive,
    check_destination,
    python_version,
    readable_files,
)
from grader.kit.writing import refuse_clashes, write_out
from grader.text import listing, printable


def command(
    name: AssignmentName,
    out: Annotated[Path, typer.Option(metavar="DIR", help="A folder, or a name ending in .zip.")],
    python: Annotated[
        str | None,
        typer.Option(metavar="X.Y", help="The Python that will grade; by default, this one."),
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace files that differ.")] = False,
) -> None:
    """Write the student kit: handout, starter and check.pyz."""
    assignment = load_assignment(name)
    version = python_version(python)
    check_destination(assignment, out, for_students=True)
    files = readable_files(assignment)
    refuse_clashes(files, out, force=force)
    print(WAIT, file=sys.stderr)
    files[CHECK_FILE] = check_archive(assignment, version)
    write_out(files, out, force=force)
    print(printable(f"Wrote {listing(sorted(files))} to {out}."))
    print(f"Students run `python {CHECK_FILE}`, with Python 3.10 or later and nothing installed.")
    print("It warns them of what Python {}.{} lacks; --python changes that.".format(*version))
