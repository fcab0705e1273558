import sys
from pathlib import Path
from typing import Annotated

import typer

from grader.assignment.building import build_suite
from grader.assignment.checks import find_problems, find_warnings
from grader.assignment.loading import load_assignment
from grader.cli.arguments import AssignmentName
from grader.core.errors import InputError
from grader.core.progress import progress
from grader.core.text import listing, printable
from grader.kit.building import (
    CHECK_FILE,
    WAIT,
    check_archive,
    check_destination,
    python_version,
    readable_files,
)
from grader.kit.writing import refuse_clashes, write_out


def command(
    name: AssignmentName,
    out: Annotated[Path, typer.Option(metavar="DIR", help="A folder, or a name ending in .zip.")],
    python: Annotated[
        str | None,
        typer.Option(metavar="X.Y", help="The Python that will grade; by default, this one."),
    ] = None,
    force: Annotated[
        bool, typer.Option("--force", help="Replace files that differ, and ignore contradictions.")
    ] = False,
) -> None:
    """Write the student kit: handout, starter and check.pyz."""
    assignment = load_assignment(name)
    version = python_version(python)
    check_destination(assignment, out, for_students=True)
    found = find_problems(assignment)
    problems = [each.text for each in found if each.misleads]
    warnings = [each.text for each in found if not each.misleads]
    warnings += find_warnings(assignment)
    if force:
        warnings += problems
    for warning in warnings:
        print(printable(f"warning: {warning}."), file=sys.stderr)
    if problems and not force:
        raise InputError(
            "\n".join([*problems, "no kit was written; --force writes it all the same"])
        )
    files = readable_files(assignment)
    refuse_clashes(files, out, force=force)
    print(WAIT, file=sys.stderr)
    with progress("Building the kit"):
        files[CHECK_FILE] = check_archive(assignment, version)
    write_out(files, out, force=force)
    print(printable(f"Wrote {listing(sorted(files))} to {out}."))
    needs = " ".join(build_suite(assignment).requires.values())
    setup = f"after `python -m pip install {needs}`" if needs else "and nothing installed"
    print(f"Students run `python {CHECK_FILE}`, with Python 3.10 or later {setup}.")
    print("It warns them of what Python {}.{} lacks; --python changes that.".format(*version))
