from typing import Annotated

import typer

from grader.cli.arguments import ResultsFolder
from grader.core.text import printable
from grader.course.publishing import publish
from grader.course.store.folder import OutputFolder, restore_decisions


def command(
    results: ResultsFolder,
    accept_loss: Annotated[
        bool, typer.Option("--accept-loss", help="Go on without decisions that no copy has.")
    ] = False,
) -> None:
    """Bring the desk's decisions back from their automatic backup."""
    folder = OutputFolder(results)
    with folder.claim(folder.about()):
        lines = restore_decisions(folder, accept_loss=accept_loss)
        if folder.settings().finished:
            lines += publish(folder).notes
    print(printable("\n".join(lines)))
