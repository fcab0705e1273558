import sys
from typing import Annotated

import typer

from grader.cli.arguments import ResultsFolder
from grader.course.store.folder import OutputFolder
from grader.sandbox.launcher import UNCONFINED_FLAG


def command(
    results: ResultsFolder,
    port: Annotated[
        int, typer.Option(min=0, max=65535, metavar="N", help="By default, any that is free.")
    ] = 0,
    allow_unconfined: Annotated[
        bool,
        typer.Option(
            UNCONFINED_FLAG, help="Regrade where files cannot be kept from students' code."
        ),
    ] = False,
) -> None:
    """Mark written work, fix typos and settle flags, in a browser."""
    from grader.desk.app import serve
    from grader.desk.desk import Desk

    def announce(address: str) -> None:
        print(address, flush=True)
        print("Open that address. Whoever has it can change grades. Ctrl-C stops.", file=sys.stderr)

    serve(Desk(OutputFolder(results), allow_unconfined=allow_unconfined), port, announce)
