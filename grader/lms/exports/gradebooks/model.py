"""What every LMS's export has in common."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from grader.core.errors import InputError
from grader.core.tables import Row, Table, heading_key
from grader.core.tasks import About
from grader.core.text import listing
from grader.lms.exports.matching import STATED, Person

_NUMBERING = re.compile(r"[^\W\d]*[ #]*\d+[a-z]?\b", re.IGNORECASE)


@dataclass(frozen=True)
class GradeColumn:
    """`maximum` is as the export spells it. `unusable` says why points cannot go here."""

    position: int
    title: str
    maximum: str
    id: str = ""
    unusable: str = ""


@dataclass(frozen=True)
class Gradebook:
    """
    rows         those of students
    names, ids   the positions of the name's parts, and of each kind of identifier
    kept         the positions, apart from the grade's, that go into the upload
    preamble     rows that go between the header and the students
    identifier   an identifier, from its kind and its cell
    locked       whether the LMS will not let a row's grade change
    over_maximum what the LMS does with a score above the maximum, if it does not accept it
    late_policy  whether the LMS may take its own penalty off an imported score
    """

    table: Table
    rows: Sequence[Row]
    names: Sequence[int]
    ids: Mapping[str, int]
    kept: Sequence[int]
    columns: Sequence[GradeColumn]
    how_to_upload: str
    preamble: Sequence[Row] = ()
    identifier: Callable[[str, str], str] = lambda kind, cell: cell
    locked: Callable[[Row], bool] = lambda row: False
    over_maximum: str = ""
    late_policy: bool = False

    def people(self, id_column: str | None = None) -> dict[Person, Row]:
        """`id_column` is the heading of the column that holds the results' ids."""
        if not self.rows:
            raise InputError(f"{self.table.path} has no row with a student's id; export it again")
        columns = [(kind, kind, position) for kind, position in self.ids.items()]
        if id_column is not None:
            if (stated := self.table.column(id_column)) is None:
                raise InputError(f"{self.table.path} has no column `{id_column}` for --id-column")
            kind = next((kind for kind in self.ids if self.ids[kind] == stated), STATED)
            columns.append((STATED, kind, stated))
        return {
            Person(
                " ".join(filter(None, map(row.text, self.names))),
                {key: self.identifier(kind, row.text(at)) for key, kind, at in columns},
            ): row
            for row in self.rows
        }

    def column(self, about: About, wanted: str | None = None) -> GradeColumn:
        """The one asked for, else the one named like the assignment, else the only one."""
        path, header = self.table.path, self.table.header
        if not self.columns:
            raise InputError(
                f"{path} has no column for an assignment's points; create the assignment in the "
                "LMS and export the gradebook again"
            )
        found = self._asked_for(wanted) if wanted is not None else self._named_like(about)
        if len(found) != 1:
            choices = listing(
                [f"`{header[c.position].strip()}`" for c in found or self.columns], "or"
            )
            problem = f"several columns that could be `{wanted or about.title}`"
            if not found:
                problem = f"no column named `{wanted or about.title}`"
            raise InputError(f"{path} has {problem}; give --column one of {choices}")
        if found[0].unusable:
            raise InputError(f"{path}: `{found[0].title}` {found[0].unusable}")
        return found[0]

    def _asked_for(self, wanted: str) -> list[GradeColumn]:
        wanted, header = wanted.strip(), self.table.header
        return (
            [c for c in self.columns if wanted in (header[c.position].strip(), c.title)]
            or [c for c in self.columns if heading_key(wanted) == heading_key(c.title)]
            or [c for c in self.columns if wanted and wanted == c.id]
        )

    def _named_like(self, about: About) -> list[GradeColumn]:
        """`HW 3: Game search` is named like `game-search`; `Game search quiz` is not."""
        names = {heading_key(about.name), heading_key(about.title)}
        found = [
            column
            for column in self.columns
            if heading_key(column.title) in names
            or heading_key(_NUMBERING.sub("", column.title, count=1)) in names
        ]
        return found or (list(self.columns) if len(self.columns) == 1 else [])


def positions(table: Table, **headings: Sequence[str]) -> dict[str, int]:
    """The position of each column that the table has, under any of its headings."""
    found = {key: table.column(*names) for key, names in headings.items()}
    return {key: position for key, position in found.items() if position is not None}
