from __future__ import annotations

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from grader.cli import GRADER_FAULT
from grader.cli.arguments import ResultsFolder
from grader.core.errors import InputError
from grader.course.publishing import catch_up, entries
from grader.course.store.folder import OutputFolder
from grader.lms.canvas.address import TOKEN_VARIABLE, parse_address, read_token
from grader.lms.canvas.pull import pull
from grader.lms.canvas.push import Push
from grader.lms.canvas.records import FAILED
from grader.lms.exporting import Summary, without_evidence

if TYPE_CHECKING:
    from grader.lms.canvas.service import Service

Url = Annotated[str, typer.Argument(metavar="URL", help="The assignment's page in Canvas.")]

command = typer.Typer(
    no_args_is_help=True,
    rich_markup_mode=None,
    help=f"Fetch submissions from Canvas and send grades back. The token is ${TOKEN_VARIABLE}.",
)


@command.command("pull")
def pull_command(
    url: Url, out: Annotated[Path, typer.Option(metavar="DIR", help="Where the files go.")]
) -> None:
    """Fetch each student's latest attempt, ready for `grader grade`."""
    _report(pull(_connect(url), out, _progress))


@command.command("push")
def push_command(
    results: ResultsFolder,
    url: Url,
    apply: Annotated[bool, typer.Option("--apply", help="Really send them.")] = False,
    assume_latest: Annotated[
        bool,
        typer.Option(
            "--assume-latest", help="Take results that have no time to be of the latest attempt."
        ),
    ] = False,
) -> None:
    """Send scores, with the feedback page attached. A dry run without --apply."""
    folder = OutputFolder(results)
    catch_up(folder)
    about, graded = folder.about(), without_evidence(entries(folder))
    push = Push(_connect(url), about, results, assume_latest)
    _report(push.run(graded, apply=apply, progress=_progress))


def _connect(url: str) -> Service:
    address = parse_address(url)
    try:
        from grader.lms.canvas.service import Service
    except ImportError:
        raise InputError(
            "`grader canvas` needs the optional package canvasapi; install it with "
            f"`{sys.executable} -m pip install canvasapi`"
        ) from None
    return Service(address, read_token())


def _progress(done: int, total: int) -> None:
    if sys.stderr.isatty():
        print(f"{done + 1} of {total}", end="\r", file=sys.stderr, flush=True)


def _report(summary: Summary) -> None:
    print(summary)
    if summary.lists.get(FAILED):
        raise typer.Exit(GRADER_FAULT)
