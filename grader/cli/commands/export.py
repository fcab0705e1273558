from collections.abc import Callable
from enum import Enum
from pathlib import Path
from typing import Annotated

import typer

from grader.cli.arguments import ResultsFolder
from grader.core.errors import InputError
from grader.core.progress import progress
from grader.core.text import plural
from grader.course.reports.publishing import catch_up, entries
from grader.course.store.folder import OutputFolder
from grader.lms.exports.destination import write_file
from grader.lms.exports.feedback_zips import brightspace as brightspace_zip
from grader.lms.exports.feedback_zips import canvas as canvas_zip
from grader.lms.exports.feedback_zips import moodle as moodle_zip
from grader.lms.exports.feedback_zips.archive import Graded
from grader.lms.exports.gradebooks import blackboard, brightspace, canvas, moodle
from grader.lms.exports.junit import junit_xml
from grader.lms.exports.matching import label
from grader.lms.exports.per_student import write_gradescope, write_sources
from grader.lms.exports.summary import Summary, without_evidence
from grader.lms.exports.upload import Choices, write_upload
from grader.pages.phrases import unmarked


class Format(str, Enum):
    CANVAS = "canvas"
    MOODLE = "moodle"
    BLACKBOARD = "blackboard"
    BRIGHTSPACE = "brightspace"
    CANVAS_FEEDBACK = "canvas-feedback"
    MOODLE_FEEDBACK = "moodle-feedback"
    BRIGHTSPACE_FEEDBACK = "brightspace-feedback"
    JUNIT = "junit"
    GRADESCOPE = "gradescope"
    SOURCES = "sources"


_GRADEBOOKS = {
    Format.CANVAS: canvas.read,
    Format.MOODLE: moodle.read,
    Format.BLACKBOARD: blackboard.read,
    Format.BRIGHTSPACE: brightspace.read,
}
_FEEDBACK_ZIPS: dict[Format, Callable[[Graded, Path], Summary]] = {
    Format.CANVAS_FEEDBACK: canvas_zip.write,
    Format.MOODLE_FEEDBACK: moodle_zip.write,
    Format.BRIGHTSPACE_FEEDBACK: brightspace_zip.write,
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
    """Write grades or feedback for an LMS, a CI server or a similarity checker."""
    choices = Choices(column, id_column, out_of)
    folder = OutputFolder(results)
    folder.about()
    _check_options(to, gradebook, choices)
    _check_out(out, folder, gradebook)
    with progress("Exporting"):
        summary = _export(folder, to, out, gradebook, choices)
    print(summary)


def _export(
    folder: OutputFolder, to: Format, out: Path, gradebook: Path | None, choices: Choices
) -> Summary:
    about = folder.about()
    if to is Format.SOURCES:
        return write_sources(entries(folder), out)
    if to in _FEEDBACK_ZIPS:
        catch_up(folder)
    graded = without_evidence(entries(folder))
    if to is Format.JUNIT:
        xml = junit_xml(about, graded).encode()
        write_file(out, xml, signature=xml.partition(b' name="')[0])
        summary = Summary([f"Wrote the results of {plural(len(graded), 'submission')} to {out}."])
        for entry in graded:
            if entry.marking.pending:
                summary.add("Written with no score", f"{label(entry.student)}: {unmarked(entry)}")
    elif to is Format.GRADESCOPE:
        summary = write_gradescope(about, graded, out)
    elif to in _FEEDBACK_ZIPS:
        uploads = {each.student.id: each.entries for each in folder.records() if each.upload}
        pages = Graded(about, folder.path, graded, uploads)
        if gradebook:
            book = moodle.read(gradebook)
            summary = moodle_zip.write(
                pages, out, [*book.people(choices.id_column)], moodle.has_teams(book)
            )
        else:
            summary = _FEEDBACK_ZIPS[to](pages, out)
    else:
        assert gradebook
        summary = write_upload(about, graded, _GRADEBOOKS[to](gradebook), choices, out)
    return summary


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
