"""Reading an LMS's export of grades, and writing the file that is uploaded back.

The upload is cut from the export. It has only the identity columns, one assignment's column and
the rows that get a score, so an old export cannot undo anything else.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from grader.core.errors import InputError
from grader.core.results import Entry
from grader.core.tables import Row, Table, heading_key, parse_number, refuse_overlong_rows
from grader.core.tasks import About
from grader.core.text import listing, number, plural, spreadsheet_text
from grader.lms.exporting import (
    ABSENT,
    CHANGED,
    LEFT_ALONE,
    UNMATCHED,
    Summary,
    scaled,
    scaling,
    write_file,
)
from grader.lms.matching import STATED, Person, match, require_a_match

_NUMBERING = re.compile(r"[^\W\d]*[ #]*\d+[a-z]?\b", re.IGNORECASE)

_EXCUSED = re.compile(r"\b(ex|excused|exempt|exempted)\b", re.IGNORECASE)
_NO_SCORE_YET = ("", "needsgrading", "inprogress")
_PENALISED = (
    "Already charged for lateness; turn off the gradebook's late policy before you upload, or "
    "they pay twice"
)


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
    """An LMS's export of grades, and what the upload must know about that LMS.

    rows         the students' rows
    names, ids   the positions of the name's parts, and of each kind of identifier
    kept         the positions, apart from the grade's, that go into the upload
    preamble     rows that go between the header and the students
    identifier   reads an identifier, given its kind and its cell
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
        """The column asked for, else the one named like the assignment, else the only one."""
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


@dataclass(frozen=True)
class Choices:
    """The instructor's --column, --id-column and --out-of."""

    column: str | None = None
    id_column: str | None = None
    out_of: float | None = None


def write_upload(
    about: About, entries: Sequence[Entry], book: Gradebook, choices: Choices, out: Path
) -> Summary:
    if out.suffix.lower() == ".xlsx":
        raise InputError("an LMS imports CSV, and not a workbook; end --out in .csv")
    refuse_overlong_rows(book.table)
    people = book.people(choices.id_column)
    column = book.column(about, choices.column)
    mark = _decimal_mark(book)
    maximum = choices.out_of or _maximum(book, column, mark)
    matching = match(entries, list(people))
    require_a_match(matching, book.table.path)

    summary, scores = Summary(), {}
    for person, entry in matching.matched.items():
        row = people[person]
        existing = row.text(column.position)
        if reason := _why_untouchable(book, row, existing):
            summary.add(LEFT_ALONE, f"{person}: {reason}")
        elif entry.score is None:
            summary.hold_back(person, entry)
        else:
            score = scaled(entry, maximum)
            scores[row] = number(score).replace(".", mark)
            if _would_change(existing, score, mark):
                summary.add(CHANGED, f"{person}: {existing} -> {scores[row]}")
            if score > maximum and book.over_maximum:
                summary.add(f"Above the maximum; {book.over_maximum}", f"{person}: {scores[row]}")
            if book.late_policy and entry.has_late_penalty:
                summary.add(_PENALISED, person)
    summary.add(UNMATCHED, *matching.unmatched)
    summary.add(ABSENT, *matching.absent)

    _write_scores(book, column, scores, out)
    summary.sentences = [
        f"Wrote {plural(len(scores), 'score')} to {out}, "
        f"in `{book.table.header[column.position].strip()}`, out of {number(maximum)}.",
        *scaling(about, maximum),
        *matching.notes,
        book.how_to_upload,
    ]
    return summary


def _write_scores(
    book: Gradebook, column: GradeColumn, scores: Mapping[Row, str], out: Path
) -> None:
    style, kept = book.table.style, sorted({*book.kept, column.position})
    header = style.line(book.table.header[position] for position in kept)
    lines = [style.line(row.cells[position] for position in kept) for row in book.preamble]
    for row, score in scores.items():
        cells = list(row.cells)
        cells[column.position] = score
        for position in book.names:
            cells[position] = spreadsheet_text(cells[position])
        lines.append(style.line(cells[position] for position in kept))
    write_file(out, style.encode(header + "".join(lines)), signature=style.encode(header))


def _decimal_mark(book: Gradebook) -> str:
    """The decimal mark in the export's scores. If none shows, a point, which every LMS reads."""
    cells = [column.maximum for column in book.columns]
    cells += [row.text(column.position) for column in book.columns for row in book.rows]
    marks = (re.fullmatch(r"[\d., ]*\d([.,])(\d{1,2}|\d{4,})", cell) for cell in cells)
    return next((found[1] for found in marks if found), ".")


def _maximum(book: Gradebook, column: GradeColumn, mark: str) -> float:
    try:
        maximum = parse_number(column.maximum, mark)
    except ValueError:
        maximum = 0
    if maximum <= 0:
        stated = f"`{column.maximum}` as the" if column.maximum else "no"
        raise InputError(
            f"{book.table.path} gives {stated} maximum for `{column.title}`; say with --out-of "
            "how many points full marks are worth there"
        )
    return maximum


def _why_untouchable(book: Gradebook, row: Row, existing: str) -> str:
    if _EXCUSED.search(existing):
        return "excused in the gradebook"
    if existing.upper() == "N/A":
        return "not assigned this work"
    return "the grade is locked" if book.locked(row) else ""


def _would_change(existing: str, score: float, mark: str) -> bool:
    try:
        return abs(parse_number(existing, mark) - score) >= 0.005
    except ValueError:
        return heading_key(existing) not in _NO_SCORE_YET
