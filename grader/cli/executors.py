"""Where students' code runs: the options that `grade` and `tournament` share."""

import contextlib
import sys
from collections.abc import Callable
from typing import Annotated

import typer

from grader.core.errors import InputError
from grader.core.workers import available_cores
from grader.course.batch.jobs import Executor, on_this_machine
from grader.sandbox.launcher import UNCONFINED_FLAG, probe_layers, require_protection

Jobs = Annotated[
    int | None, typer.Option(min=1, metavar="N", help="Workers; by default, all cores.")
]
Scheduler = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster.")]
AllowUnconfined = Annotated[
    bool,
    typer.Option(UNCONFINED_FLAG, help="Go on where files cannot be kept from students' code."),
]


def refuse_both(scheduler: str | None, jobs: int | None) -> None:
    if scheduler is not None and jobs is not None:
        raise InputError("--jobs is for this machine's cores; leave it out with --scheduler")


def executor(
    scheduler: str | None,
    jobs: int | None,
    allow_unconfined: bool,
    meanwhile: Callable[[], object] = lambda: None,
) -> contextlib.AbstractContextManager[Executor]:
    """`meanwhile` is work to get on with while this machine's sandbox is tried out."""
    if scheduler is not None:
        from grader.course.batch.cluster import connect

        return connect(scheduler, allow_unconfined)
    layers = probe_layers(meanwhile)
    try:
        require_protection(layers)
    except InputError:
        if not allow_unconfined:
            raise
        print(
            "warning: files cannot be protected on this machine. Students' code can read and "
            "change your files, their classmates' work and the results.",
            file=sys.stderr,
        )
    return contextlib.nullcontext(on_this_machine(jobs or available_cores()))
