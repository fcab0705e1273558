"""Exports that are a folder with something for each submission."""

from __future__ import annotations

import json
from collections.abc import Iterable, Sequence
from pathlib import Path

from grader.core.errors import InputError
from grader.core.files import file_stem
from grader.core.results import Entry
from grader.core.tables import csv_for_spreadsheets
from grader.core.tasks import About
from grader.core.text import plural
from grader.lms.exports.destination import OwnFolder, write_file
from grader.lms.exports.gradescope import entry_results
from grader.lms.exports.matching import label, why_ungraded
from grader.lms.exports.summary import Summary


def write_sources(entries: Iterable[Entry], out: Path) -> Summary:
    """The Python that was graded, under the names that the assignment expects."""
    summary, index = Summary(), [["folder", "id", "name"]]
    with OwnFolder(out, "exported sources").filling() as folder:
        for entry in entries:
            student, staff = entry.student, entry.result.staff
            if not (staff and staff.sources):
                summary.add("No source, so left out", f"{label(student)}: {why_ungraded(entry)}")
                continue
            stem = file_stem(student.id)
            for name, source in staff.sources.items():
                folder.write(f"{stem}/{name}", source.encode(errors="replace"))
            index.append([stem, student.id, student.name])
        folder.write("index.csv", csv_for_spreadsheets(index))
    summary.sentences = [f"Wrote the sources of {plural(len(index) - 1, 'submission')} to {out}."]
    return summary


def write_gradescope(about: About, entries: Sequence[Entry], out: Path) -> Summary:
    """A folder of `ID.json`, or for a lone submission a file whose name ends in `.json`."""

    def encoded(entry: Entry) -> bytes:
        return json.dumps(entry_results(about, entry), indent=1).encode() + b"\n"

    if out.suffix.lower() != ".json":
        with OwnFolder(out, "Gradescope results").filling() as folder:
            for entry in entries:
                folder.write(f"{file_stem(entry.student.id)}.json", encoded(entry))
    elif len(entries) == 1:
        content = encoded(entries[0])
        write_file(out, content, signature=content.partition(b",")[0])
    else:
        raise InputError(
            f"a Gradescope results file is for one submission, and there are {len(entries)}; "
            "give --out a folder, for a file each"
        )
    summary = Summary([f"Wrote the results of {plural(len(entries), 'submission')} to {out}."])
    for entry in entries:
        if entry.score is None:
            summary.add("Written with no score", f"{label(entry.student)}: {why_ungraded(entry)}")
    return summary
