from collections.abc import Callable, Sequence
from enum import Enum
from pathlib import Path
from typing import Annotated

import typer

from grader.cli.arguments import ResultsFolder
from grader.core.errors import InputError
from grader.core.progress import progress
from grader.core.results import Entry
from grader.core.tasks import About
from grader.core.text import plural
from grader.course.publishing import catch_up, entries
from grader.course.store.folder import OutputFolder
from grader.lms import blackboard, brightspace, moodle
from grader.lms.canvas import exports as canvas
from grader.lms.checks import junit_xml
from grader.lms.exporting import UNSCORED, Summary, without_evidence, write_file, write_sources
from grader.lms.feedback import Graded
from grader.lms.gradebooks import Choices, write_upload
from grader.lms.gradescope import staff as gradescope
from grader.lms.matching import label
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
    Format.CANVAS: canvas.read_gradebook,
    Format.MOODLE: moodle.read_gradebook,
    Format.BLACKBOARD: blackboard.read_gradebook,
    Format.BRIGHTSPACE: brightspace.read_gradebook,
}
_FEEDBACK_ZIPS: dict[Format, Callable[[Graded, Path], Summary]] = {
    Format.CANVAS_FEEDBACK: canvas.write_feedback,
    Format.MOODLE_FEEDBACK: moodle.write_feedback,
    Format.BRIGHTSPACE_FEEDBACK: brightspace.write_feedback,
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
    folder.about()  # Refuses a folder that holds no results.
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
        return _write_junit(about, graded, out)
    if to is Format.GRADESCOPE:
        return gradescope.write_results(about, graded, out)
    if to in _GRADEBOOKS:
        assert gradebook
        return write_upload(about, graded, _GRADEBOOKS[to](gradebook), choices, out)
    uploads = {each.student.id: each.entries for each in folder.records() if each.upload}
    pages = Graded(about, folder.path, graded, uploads)
    if gradebook:
        worksheet = moodle.read_gradebook(gradebook)
        return moodle.write_feedback(pages, out, worksheet, choices.id_column)
    return _FEEDBACK_ZIPS[to](pages, out)


def _write_junit(about: About, graded: Sequence[Entry], out: Path) -> Summary:
    xml = junit_xml(about, graded).encode()
    write_file(out, xml, signature=xml.partition(b' name="')[0])
    summary = Summary([f"Wrote the results of {plural(len(graded), 'submission')} to {out}."])
    for entry in graded:
        if entry.marking.pending:
            summary.add(UNSCORED, f"{label(entry.student)}: {unmarked(entry)}")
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
