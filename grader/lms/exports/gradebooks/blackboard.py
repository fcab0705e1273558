"""Blackboard Learn's Grade Center download."""

from __future__ import annotations

import re
from pathlib import Path

from grader.core.tables import has_heading, read_table
from grader.lms.exports.gradebooks.model import Gradebook, GradeColumn, positions

_USERNAME = (
    *("Username", "Benutzername", "Gebruikersnaam", "Nom d'utilisateur", "Nombre de usuario"),
    "Nome do usuário",
)
# As in `Search [Total Pts: 25 Score] |48213`. The words in brackets are translated.
_HEADING = re.compile(r"(?P<title>.*?)\s*(\[(?P<about>[^\[]*)\])?\s*\|(?P<id>\d+)", re.DOTALL)
_POINTS = re.compile(r"\d+([.,]\d+)*")
_NOT_POINTS = re.compile(r"\b(percentage|letter|text|complete/incomplete)\b", re.IGNORECASE)


def read(path: Path) -> Gradebook:
    wanted = "a column `Username`, as the Grade Center's Work Offline > Download has"
    table = read_table(path, has_heading(*_USERNAME), wanted)
    names = list(positions(table, first=["First Name"], last=["Last Name"]).values())
    ids = positions(table, login=_USERNAME, sis=["Student ID"], email=["Email"])
    columns = []
    for position, heading in enumerate(table.header):
        if not (named := _HEADING.fullmatch(heading.strip())):
            continue
        about = named["about"] or ""
        if "up to" in about.casefold():  # A total, which Blackboard calculates.
            continue
        unusable = ""
        if shown_as := _NOT_POINTS.search(about):
            unusable = (
                f"is shown as {shown_as[0]}; set its primary display to Score and download again"
            )
        maximum = points[0] if (points := _POINTS.search(about)) else ""
        columns.append(GradeColumn(position, named["title"], maximum, named["id"], unusable))
    return Gradebook(
        table,
        [row for row in table.rows if row.text(ids["login"])],
        names,
        ids,
        [*names, *(ids[kind] for kind in ids if kind != "email")],
        columns,
        "In Blackboard, upload it under Grade Center > Work Offline > Upload.",
    )
