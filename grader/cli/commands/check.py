import sys
from pathlib import Path
from typing import Annotated

import typer

from grader.assignment.building import build_suite
from grader.assignment.loading import load_assignment
from grader.cli import FAILED_CHECK
from grader.cli.arguments import AssignmentName
from grader.contract.suite import needs_of_judges
from grader.core.errors import GraderFault, InputError
from grader.core.faults import fault_log
from grader.core.files import write_atomically
from grader.core.progress import progress
from grader.core.results import Student
from grader.core.text import printable
from grader.grading.runner import grade
from grader.pages.rendering import is_our_page
from grader.pages.terminal import print_text, render_text
from grader.sandbox.launcher import server_for
from grader.submission.items import Refused
from grader.submission.reading import read_submission


def command(
    name: AssignmentName,
    path: Annotated[Path, typer.Argument(help="Your folder, file, notebook or zip.")] = Path(),
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Also write a page here.")] = None,
) -> None:
    """Grade one submission on the public cases."""
    assignment = load_assignment(name)
    page = out / "feedback.html" if out else None
    if out and out.exists() and not out.is_dir():
        raise InputError(f"{out} is a file; give --out a folder")
    if page and page.exists() and not is_our_page(page):
        raise InputError(f"{page} exists and is not a page of the grader's; choose another --out")
    try:
        files = read_submission(path)
    except Refused as refusal:
        raise InputError(f"{path}: {refusal}") from None
    # The sandbox starts on another core while the cases are made.
    judges = [kind.judge() for kind in assignment.kinds()]
    server_for(needs_of_judges(judges, assignment.packages))
    with progress("Checking"):
        result = grade(build_suite(assignment), files)
    if result.status == "missing":
        raise InputError(f"{path}: {result.reason}")
    if log := fault_log(result):
        print(log, file=sys.stderr)  # The cases are public, so it gives nothing away.
    if result.status == "error":
        raise GraderFault(f"the grader failed, through no fault of yours: {result.reason}")
    print_text(render_text(assignment.about, result))
    if page is not None:
        from grader.pages.page import render_page

        page.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(page, render_page(assignment.about, Student(path.resolve().stem), result))
        print_text(f"\nOpen {printable(str(page))}")
    if not result.passed:
        raise typer.Exit(FAILED_CHECK)
