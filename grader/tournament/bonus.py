"""Bonus points for the first places, as an adjustments file."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

from grader.core.errors import InputError
from grader.core.tables import Dialect, Table, parse_number
from grader.core.text import number, spreadsheet_text
from grader.course.decisions.adjustments import replacement_path
from grader.course.decisions.sheet import BONUS, column_of, sheet_table
from grader.course.store.folder import OutputFolder
from grader.course.store.records import RunSettings
from grader.tournament.ratings import Rating


def parse_prizes(text: str) -> list[float]:
    advice = "give the points for each place, best first, as in --bonus 5,3,1.5"
    try:
        prizes = [parse_number(part, ".") for part in text.split(",")]
    except ValueError:
        raise InputError(f"--bonus cannot be {text!r}; {advice}") from None
    if min(prizes) < 0 or prizes != sorted(prizes, reverse=True):
        raise InputError(f"--bonus cannot be {text!r}; {advice}")
    return prizes


def bonuses(standings: Sequence[Rating], prizes: Sequence[float]) -> dict[str, float]:
    """Agents that tie share the points of the places that they fill."""
    sizes = Counter(each.rank for each in standings)
    shares = {
        rank: round(sum(prizes[rank - 1 : rank - 1 + size]) / size, 2)
        for rank, size in sizes.items()
    }
    return {each.agent: shares[each.rank] for each in standings if shares[each.rank]}


def bonus_file(folder: OutputFolder, settings: RunSettings, points: Mapping[str, float]) -> bytes:
    """A class has only one adjustments file, so this one has all the rows of that too."""
    path = folder.recall(settings.adjustments)
    if path is None:
        table = Table(Path(), ("id",), (), Dialect(bom=True))
    else:
        source = path if path.is_file() else folder.adjustments_copy
        table = sheet_table(source.read_bytes(), source)
    header = list(table.header)
    if (bonus := column_of(table, BONUS)) is None:
        bonus = len(header)
        header.append(BONUS)
    who, file = column_of(table, "id") or 0, column_of(table, "file")
    rows = []
    for row in table.rows:
        cells = [*row.cells, ""][: len(header)]
        cells[bonus] = ""
        if path and file is not None and row.text(file):
            # It was written from the other file's folder.
            cells[file] = str(replacement_path(row.text(file), path.parent))
        if any(cells[:who] + cells[who + 1 :]):
            rows.append(cells)
    for agent, earned in points.items():
        rows.append([""] * len(header))
        rows[-1][who], rows[-1][bonus] = spreadsheet_text(agent), number(earned)
    return table.style.encode("".join(map(table.style.line, [header, *rows])))
