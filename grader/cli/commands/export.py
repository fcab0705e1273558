from enum import Enum
from pathlib import Path
from typing import Annotated

import typer

from grader.cli.arguments import ResultsFolder
from grader.errors import InputError
from grader.exports.destination import write_file
from grader.exports.gradebooks import blackboard, brightspace, canvas, moodle
from grader.exports.junit import junit_xml
from grader.exports.moodle_feedback import write_feedback_zip
from grader.exports.per_student import write_gradescope, write_sources
from grader.exports.summary import Summary, without_evidence
from grader.exports.upload import Choices, write_upload
from grader.store.folder import OutputFolder
from grader.store.reports import entries
from grader.text import plural


class Format(str, Enum):
    CANVAS = "canvas"
    MOODLE = "moodle"
    BLACKBOARD = "blackboard"
    BRIGHTSPACE = "brightspace"
    MOODLE_FEEDBACK = "moodle-feedback"
    JUNIT = "junit"
    GRADESCOPE = "gradescope"
    SOURCES = "sources"


_GRADEBOOKS = {
    Format.CANVAS: canvas.read,
    Format.MOODLE: moodle.read,
    Format.BLACKBOARD: blackboard.read,
    Format.BRIGHTSPACE: brightspace.read,
}


def command(
    results: ResultsFolder,
    to: Annotated[Format, typer.Option(case_sensitive=False, help="What to write.")],
    out: Annotated[Path, typer.Option(metavar="PATH", help="The file or folder to write.")],
    gradebook: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Your own export from the LMS.")
    ] = None,
    column: Annotated[
        str | None, typer.Option(metavar="NAME", help="The assignment's column in the gradebook.")
    ] = None,
    id_column: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="Match only by this column, which holds the results' ids."
        ),
    ] = None,
    out_of: Annotated[
        float | None,
        typer.Option(metavar="POINTS", help="Scale to this, instead of the column's maximum."),
    ] = None,
) -> None:
    """Write grades for an LMS, a CI server or a similarity checker."""
    choices = Choices(column, id_column, out_of)
    folder = OutputFolder(results)
    about = folder.about()
    _check_options(to, gradebook, choices)
    _check_out(out, folder, gradebook)
    if to is Format.SOURCES:
        print(write_sources(entries(folder), out))
        return
    graded = without_evidence(entries(folder))
    if to is Format.JUNIT:
        xml = junit_xml(about, graded).encode()
        write_file(out, xml, signature=xml.partition(b' name="')[0])
        summary = Summary([f"Wrote the results of {plural(len(graded), 'submission')} to {out}."])
    elif to is Format.GRADESCOPE:
        summary = write_gradescope(about, graded, out)
    elif to is Format.MOODLE_FEEDBACK:
        worksheet = list(moodle.read(gradebook).people(id_column)) if gradebook else None
        summary = write_feedback_zip(results, graded, worksheet, out)
    else:
        assert gradebook
        summary = write_upload(about, graded, _GRADEBOOKS[to](gradebook), choices, out)
    print(summary)


def _check_options(to: Format, gradebook: Path | None, choices: Choices) -> None:
    is_gradebook = to in _GRADEBOOKS
    if is_gradebook and gradebook is None:
        raise InputError(
            f"--to {to.value} needs --gradebook, the file of grades that you exported from "
            f"{to.value.capitalize()}"
        )
    for option, value, applies in (
        ("--gradebook", gradebook, is_gradebook or to is Format.MOODLE_FEEDBACK),
        ("--id-column", choices.id_column, gradebook is not None),
        ("--column", choices.column, is_gradebook),
        ("--out-of", choices.out_of, is_gradebook),
    ):
        if value is not None and not applies:
            raise InputError(f"{option} has no use with --to {to.value} here; leave it out")
    if choices.out_of is not None and not 0 < choices.out_of < 1e9:
        raise InputError("--out-of must be a number of points above zero")


def _check_out(out: Path, folder: OutputFolder, gradebook: Path | None) -> None:
    if gradebook and gradebook.exists() and out.exists() and out.samefile(gradebook):
        raise InputError(f"--out would overwrite your export {gradebook}; choose another name")
    for own in (folder.staff, folder.feedback):
        if out.resolve().is_relative_to(own.resolve()):
            raise InputError(f"{own} is written by `grader grade`; choose an --out outside it")
