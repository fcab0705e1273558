"""Canvas's gradebook export."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path

from grader.core.tables import has_heading, heading_key, read_table
from grader.lms.exports.gradebooks.model import Gradebook, GradeColumn, positions

_ASSIGNMENT = re.compile(r"(.*?)\s*\((\d+)\)", re.DOTALL)
_IGNORED_ON_IMPORT = re.compile(r"(Current|Final) (Score|Points|Grade)|Override (Score|Grade)")


def read(path: Path) -> Gradebook:
    wanted = "the columns `Student`, `ID` and `Section`, as Canvas's Grades > Export has"
    table = read_table(path, _is_header, wanted)
    names = positions(table, whole=["Student"], first=["FirstName"], last=["LastName"])
    ids = positions(table, canvas=["ID"], sis=["SIS User ID"], login=["SIS Login ID"])
    others = positions(table, a=["Integration ID"], b=["Root Account"], section=["Section"])
    unnumbered = [row for row in table.rows if not row.text(ids["canvas"])]
    points = [row for row in unnumbered if "pointspossible" in map(heading_key, row.cells)][:1]
    columns = []
    for position, heading in enumerate(table.header):
        maximum = points[0].text(position) if points else ""
        if (named := _ASSIGNMENT.fullmatch(heading.strip())) and "read only" not in maximum:
            unusable = ""
            if _IGNORED_ON_IMPORT.search(heading):
                unusable = "has a name that Canvas's import takes for a total; rename it in Canvas"
            columns.append(GradeColumn(position, named[1], maximum, named[2], unusable))
    return Gradebook(
        table,
        [row for row in table.rows if any(map(row.text, ids.values()))],
        list(names.values()),
        ids,
        [*names.values(), *ids.values(), *others.values()],
        columns,
        "In Canvas, upload it under Grades > Import.",
        preamble=points,
        identifier=lambda kind, cell: cell.removesuffix(".0") if kind == "canvas" else cell,
        late_policy=True,
    )


def _is_header(cells: Sequence[str]) -> bool:
    required = (("Student", "LastName"), ("ID",), ("Section",))
    return all(has_heading(*names)(cells) for names in required)
