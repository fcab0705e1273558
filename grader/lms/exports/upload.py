"""The file to upload to a gradebook, cut from the instructor's own export.

It has only the identity columns, one assignment's column and the rows that get a score, so an
old export cannot undo anything else.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from grader.core.errors import InputError
from grader.core.results import Entry
from grader.core.tables import Row, heading_key, parse_number, refuse_overlong_rows
from grader.core.tasks import About
from grader.core.text import number, plural, spreadsheet_text
from grader.lms.exports import summary as headings
from grader.lms.exports.destination import write_file
from grader.lms.exports.gradebooks.model import Gradebook, GradeColumn
from grader.lms.exports.matching import Matching, match
from grader.lms.exports.summary import Summary, scaled, scaling

_EXCUSED = re.compile(r"\b(ex|excused|exempt|exempted)\b", re.IGNORECASE)
_NO_SCORE_YET = ("", "needsgrading", "inprogress")
_PENALISED = (
    "Already charged for lateness; turn off the gradebook's late policy before you upload, or "
    "they pay twice"
)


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
            summary.add(headings.LEFT_ALONE, f"{person}: {reason}")
        elif entry.score is None:
            summary.hold_back(person, entry)
        else:
            score = scaled(entry, maximum)
            scores[row] = number(score).replace(".", mark)
            if _would_change(existing, score, mark):
                summary.add(headings.CHANGED, f"{person}: {existing} -> {scores[row]}")
            if score > maximum and book.over_maximum:
                summary.add(f"Above the maximum; {book.over_maximum}", f"{person}: {scores[row]}")
            if book.late_policy and entry.has_late_penalty:
                summary.add(_PENALISED, person)
    summary.add(headings.UNMATCHED, *matching.unmatched)
    summary.add(headings.ABSENT, *matching.absent)

    style, kept = book.table.style, sorted({*book.kept, column.position})
    header = style.line(book.table.header[position] for position in kept)
    lines = [style.line(row.cells[position] for position in kept) for row in book.preamble]
    for row, cell in scores.items():
        cells = dict(enumerate(row.cells)) | {column.position: cell}
        cells |= {position: spreadsheet_text(cells[position]) for position in book.names}
        lines.append(style.line(cells[position] for position in kept))
    write_file(out, style.encode(header + "".join(lines)), signature=style.encode(header))
    summary.sentences = [
        f"Wrote {plural(len(scores), 'score')} to {out}, "
        f"in `{book.table.header[column.position].strip()}`, out of {number(maximum)}.",
        *scaling(about, maximum),
        *matching.notes,
        book.how_to_upload,
    ]
    return summary


def require_a_match(matching: Matching, where: object) -> None:
    if not matching.matched:
        examples = "".join(f"\n  {line}" for line in matching.unmatched[:5])
        raise InputError(
            f"no submission matches anyone in {where}. Check that it is for this course and "
            "assignment. Names are never matched: if the download has no ids that the gradebook "
            f"knows, grade again with a --roster that gives SIS ids, logins or emails.{examples}"
        )


def _decimal_mark(book: Gradebook) -> str:
    """The one that the export uses. Every LMS reads a point where nothing shows otherwise."""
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
