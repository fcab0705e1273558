"""Moodle's offline grading worksheet, which is for one assignment."""

from __future__ import annotations

from pathlib import Path

from grader.core.errors import InputError
from grader.core.tables import read_table
from grader.lms import moodle_worksheet as words
from grader.lms.exports.gradebooks.model import Gradebook, GradeColumn, positions


def read(path: Path) -> Gradebook:
    wanted = (
        "the columns `Identifier` and `Grade`, as the assignment's “Download grading worksheet” "
        "has (if yours is in another language, switch Moodle to English for both transfers)"
    )
    table = read_table(path, words.is_header, wanted)
    ids = positions(
        table, moodle=words.IDENTIFIER, sis=["ID number"], login=["Username"], email=words.EMAIL
    )
    names = list(positions(table, name=words.NAME).values())
    at = positions(
        table,
        grade=words.GRADE,
        maximum=words.MAXIMUM,
        open=words.CHANGEABLE,
        modified=words.GRADED_AT,
    )
    if "modified" not in at:
        raise InputError(
            f"{path} has no column `Last modified (grade)`, without which Moodle refuses an "
            "upload; download the worksheet again"
        )
    rows = [row for row in table.rows if words.participant_number(row.text(ids["moodle"]))]
    maximum = next(filter(None, (row.text(at.get("maximum")) for row in rows)), "")
    unusable = ""
    if "maximum" not in at and table.column("Scale") is not None:
        unusable = "is on a scale; set the assignment's grade type to Point"
    return Gradebook(
        table,
        rows,
        names,
        ids,
        # Without `Feedback comments`, an upload leaves the comments in Moodle as they are.
        [*names, *ids.values(), at["modified"]],
        [GradeColumn(at["grade"], table.header[at["grade"]].strip(), maximum, "", unusable)],
        "In Moodle, open the assignment's submissions and choose “Upload grading worksheet”.",
        identifier=lambda kind, cell: words.participant_number(cell) if kind == "moodle" else cell,
        locked=lambda row: row.text(at.get("open")).casefold() in words.NO,
        over_maximum="Moodle skips them",
    )


def has_teams(worksheet: Gradebook) -> bool:
    """The column is there only where students hand in as groups."""
    return worksheet.table.column(*words.GROUP) is not None
