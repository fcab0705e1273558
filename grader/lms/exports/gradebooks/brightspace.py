"""D2L Brightspace's grade export."""

from __future__ import annotations

import re
from dataclasses import replace
from pathlib import Path

from grader.core.tables import Row, has_heading, read_table
from grader.lms.exports.gradebooks.model import Gradebook, GradeColumn, positions

_END = "End-of-Line Indicator"
# As in `Search Points Grade <Numeric MaxPoints:25 Weight:10>`.
_HEADING = re.compile(r"(.*?)\s+Points Grade\s*(<.*>)?", re.IGNORECASE | re.DOTALL)
_POINTS = re.compile(r"MaxPoints:\s*(\d+([.,]\d+)*)", re.IGNORECASE)


def read(path: Path) -> Gradebook:
    wanted = "a column `OrgDefinedId` or `Username`, as Brightspace's Grades > Export has"
    table = read_table(path, has_heading("OrgDefinedId", "Username"), wanted)
    if (end := table.column(_END)) is None:
        end = len(table.header)
        table = replace(table, header=(*table.header, _END))
    names = list(positions(table, first=["First Name"], last=["Last Name"]).values())
    ids = positions(table, sis=["OrgDefinedId"], login=["Username"], email=["Email"])
    columns = []
    for position, heading in enumerate(table.header):
        if named := _HEADING.fullmatch(heading.strip()):
            points = _POINTS.search(named[2] or "")
            columns.append(GradeColumn(position, named[1], points[1] if points else ""))
    return Gradebook(
        table,
        [
            Row(row.line, (*row.cells[:end], "#", *row.cells[end + 1 :]))
            for row in table.rows
            if any(row.text(ids.get(kind)).lstrip("#") for kind in ("sis", "login"))
        ],
        names,
        ids,
        [*names, *ids.values(), end],
        columns,
        "In Brightspace, upload it under Grades > Enter Grades > Import. "
        "Students see imported grades at once.",
        identifier=lambda kind, cell: cell.removeprefix("#"),
        over_maximum="Brightspace caps them unless the item can exceed it",
    )
