import contextlib
import errno
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Annotated

import typer

from grader.assignment.loading import load_assignment
from grader.assignment.seeds import chosen_seed
from grader.batch.class_run import ClassRun, on_this_machine
from grader.batch.coordinator import Executor
from grader.batch.local import available_cores
from grader.cli import GRADER_FAULT, INTERRUPTED
from grader.cli.arguments import AssignmentName, Seed
from grader.errors import GraderFault, InputError
from grader.sandbox.protection import UNCONFINED_FLAG, probe_layers, require_protection
from grader.text import plural

_REDRAW_SECONDS = 0.1
_RESUME = "Every finished result is saved, and the same command goes on from there."


def command(
    name: AssignmentName,
    submissions: Annotated[
        Path, typer.Argument(metavar="SUBMISSIONS", help="A folder or zip of submissions.")
    ],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where the results go.")],
    seed: Seed = None,
    jobs: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Workers; by default, all cores.")
    ] = None,
    roster: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A CSV of the class. Later runs remember it."),
    ] = None,
    adjustments: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="A CSV of extensions, overrides, comments and replacement files. By default, "
            "the last run's, or adjustments.csv in DIR or beside assignment.toml.",
        ),
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Grade on this Dask cluster.")
    ] = None,
    allow_unconfined: Annotated[
        bool,
        typer.Option(UNCONFINED_FLAG, help="Go on where files cannot be kept from students' code."),
    ] = False,
) -> None:
    """Grade a class on hidden cases."""
    if scheduler is not None and jobs is not None:
        raise InputError("--jobs is for this machine's cores; leave it out with --scheduler")
    assignment = load_assignment(name)
    seed = chosen_seed(seed, assignment.folder)
    run = ClassRun(assignment, submissions, out, seed, roster, adjustments)
    try:
        with (
            _executor(scheduler, jobs, allow_unconfined) as execute,
            _progress_bar(len(run.submissions)) as advance,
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
    if outcome.failed:
        print(
            f"error: the grader itself failed on {plural(outcome.failed, 'submission')}. That is "
            "nobody's zero: remove the cause given above, and grade again.",
            file=sys.stderr,
        )
        raise typer.Exit(GRADER_FAULT)


def _executor(
    scheduler: str | None, jobs: int | None, allow_unconfined: bool
) -> contextlib.AbstractContextManager[Executor]:
    if scheduler is not None:
        from grader.batch.cluster import connect

        return connect(scheduler, allow_unconfined)
    try:
        require_protection(probe_layers())
    except InputError:
        if not allow_unconfined:
            raise
        print(
            "warning: files cannot be protected on this machine. Students' code can read and "
            "change your files, their classmates' work and the results.",
            file=sys.stderr,
        )
    return contextlib.nullcontext(on_this_machine(jobs or available_cores()))


@contextlib.contextmanager
def _progress_bar(total: int) -> Iterator[Callable[[], None]]:
    if not sys.stderr.isatty():
        yield lambda: None
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    # No refresh thread: workers are forked while the bar is showing.
    bar = Progress(*columns, console=Console(stderr=True), auto_refresh=False, transient=True)
    task = bar.add_task("Grading", total=total)
    done, drawn_at = 0, 0.0

    def advance() -> None:
        nonlocal done, drawn_at
        done += 1
        if (now := time.monotonic()) - drawn_at >= _REDRAW_SECONDS:
            bar.update(task, completed=done, refresh=True)
            drawn_at = now

    with bar:
        yield advance
