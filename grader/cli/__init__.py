"""The `grader` command. Each module in `commands` is one subcommand, named after its file."""

from __future__ import annotations

import atexit
import contextlib
import gc
import importlib
import os
import sys
from collections.abc import Sequence

from grader import __version__
from grader.core.decoding import encoding_notes
from grader.core.errors import GraderFault, InputError
from grader.core.files import describe_os_error
from grader.core.text import printable

FAILED_CHECK, BAD_INPUT, GRADER_FAULT, INTERRUPTED = 1, 2, 3, 130


def main(arguments: Sequence[str] | None = None) -> None:
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    for stream in (sys.stdout, sys.stderr):
        with contextlib.suppress(AttributeError):
            stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    # Imports and cases make many objects that live on, and collecting among them finds nothing.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    if arguments == ["--version"]:
        print(f"search-grader {__version__}")
        return
    try:
        _run(arguments)
    except InputError as error:
        _fail(str(error), BAD_INPUT)
    except GraderFault as error:
        _fail(str(error), GRADER_FAULT)
    except OSError as error:
        _fail(describe_os_error(error), BAD_INPUT)
    finally:
        for note in encoding_notes.values():
            print(f"warning: {printable(note)}", file=sys.stderr)
        encoding_notes.clear()


def _run(arguments: list[str]) -> None:
    import typer

    app = typer.Typer(
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    app.callback(help="Grade minimax, alpha-beta, N-Queens and the rest.")(lambda: None)
    files = os.listdir(os.path.join(os.path.dirname(__file__), "commands"))
    names = sorted(name[:-3] for name in files if name.endswith(".py") and name[0] != "_")
    # Importing only the command that was asked for keeps a self-check quick.
    for name in arguments[:1] if set(arguments[:1]) & set(names) else names:
        command = importlib.import_module(f"grader.cli.commands.{name}").command
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name)(command)
    app(arguments, prog_name="grader")


def _fail(message: str, status: int) -> None:
    print(f"error: {printable(message)}", file=sys.stderr)
    sys.exit(status)
