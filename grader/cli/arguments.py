"""Arguments that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

AssignmentName = Annotated[
    str, typer.Argument(metavar="ASSIGNMENT", help="A folder, or a bundled assignment's name.")
]
ResultsFolder = Annotated[
    Path, typer.Argument(metavar="DIR", help="A folder that `grader grade --out` wrote.")
]
Seed = Annotated[str | None, typer.Option(help="The secret that the hidden cases are made from.")]
