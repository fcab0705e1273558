"""Writing results.json, grades.csv and the pages from the records."""

from __future__ import annotations

import csv
import io
import json
from collections.abc import Iterator
from typing import Any

from grader.feedback.page import render_page
from grader.files import replacing, write_atomically
from grader.results import FORMAT, Entry, json_default
from grader.store.folder import OutputFolder
from grader.text import number, spreadsheet_text


def entries(folder: OutputFolder) -> Iterator[Entry]:
    """What every report and export is made from."""
    for record in folder.records():
        page = folder.page(record.student.id).relative_to(folder.path).as_posix()
        yield Entry(record.student, record.result, record.result.score, page)


def publish(folder: OutputFolder) -> None:
    about = folder.about()
    table = io.StringIO()
    rows = csv.writer(table)
    rows.writerow(["id", "name", "status", "score", "max_score", "feedback"])
    with replacing(folder.path / "results.json") as results:
        head = json.dumps({"format": FORMAT, "assignment": about.name})
        results.write(f'{head[:-1]}, "submissions": ['.encode())
        for position, entry in enumerate(entries(folder)):
            student, result = entry.student, entry.result
            write_atomically(folder.path / entry.feedback, render_page(about, student, result))
            line = json.dumps(_submission(entry), default=json_default)
            results.write(f"{',' if position else ''}\n{line}".encode())
            score = "" if entry.score is None else number(entry.score)
            names = map(spreadsheet_text, (student.id, student.name))
            rows.writerow([*names, result.status, score, number(about.max_score), entry.feedback])
        results.write(b"\n]}\n")
    write_atomically(folder.path / "grades.csv", "\ufeff" + table.getvalue())


def _submission(entry: Entry) -> dict[str, Any]:
    fields = json_default(entry.student) | json_default(entry.result)
    del fields["staff"]
    return fields | {"score": entry.score, "feedback": entry.feedback}
