import errno
import sys
from pathlib import Path
from typing import Annotated

import typer

from grader.assignment.checks import task_warnings
from grader.assignment.loading import chosen_seed, load_assignment
from grader.cli import BAD_INPUT, GRADER_FAULT, INTERRUPTED
from grader.cli.arguments import AssignmentName, Seed
from grader.cli.executors import AllowUnconfined, Jobs, Scheduler, executor, refuse_both
from grader.core.errors import GraderFault
from grader.core.progress import progress
from grader.core.text import plural, printable
from grader.course.batch.class_run import ClassRun

_RESUME = "Every finished result is saved, and the same command goes on from there."


def command(
    name: AssignmentName,
    submissions: Annotated[
        Path, typer.Argument(metavar="SUBMISSIONS", help="A folder or zip of submissions.")
    ],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where the results go.")],
    seed: Seed = None,
    jobs: Jobs = None,
    roster: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="A CSV or .xlsx file of the class. Later runs remember it."
        ),
    ] = None,
    adjustments: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="A CSV or .xlsx file of extensions, overrides, comments and replacement files. "
            "By default, the last run's, or adjustments.csv in DIR or beside assignment.toml.",
        ),
    ] = None,
    scheduler: Scheduler = None,
    allow_unconfined: AllowUnconfined = False,
) -> None:
    """Grade a class on hidden cases."""
    refuse_both(scheduler, jobs)
    assignment = load_assignment(name)
    for warning in task_warnings(assignment):
        print(printable(f"warning: {warning}."), file=sys.stderr)
    seed = chosen_seed(seed, assignment.folder)
    with progress("Reading the submissions"):
        run = ClassRun(assignment, submissions, out, seed, roster, adjustments)
    try:
        with (
            executor(scheduler, jobs, allow_unconfined, run.make_cases) as execute,
            progress("Grading", len(run.submissions)) as advance,
        ):
            outcome = run.grade(execute, advance)
    except KeyboardInterrupt:
        print(f"Interrupted. {_RESUME}", file=sys.stderr)
        raise typer.Exit(INTERRUPTED) from None
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise
        where = error.filename or out
        raise GraderFault(
            f"there is no room to write {where} ({error.strerror}); free some space. {_RESUME}"
        ) from None
    print(outcome.summary, flush=True)
    if outcome.staleness:
        print(f"error: {printable(outcome.staleness)}", file=sys.stderr)
    if outcome.failed:
        print(
            f"error: the grader itself failed on {plural(outcome.failed, 'submission')}. That is "
            "nobody's zero: remove the cause given above, and grade again.",
            file=sys.stderr,
        )
        raise typer.Exit(GRADER_FAULT)
    if outcome.staleness:
        raise typer.Exit(BAD_INPUT)
