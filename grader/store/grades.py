"""grades.csv: one row per submission, with a column per task."""

from __future__ import annotations

from grader.results import Entry
from grader.tables import Style
from grader.text import number, printable, spreadsheet_text

_FIRST = ("id", "name", "email", "status", "score", "max_score", "raw_score", "adjustment")
_LAST = ("submitted_at", "attention", "feedback")


class GradeTable:
    """Kept results may come from an assignment with other tasks, so the columns are known only
    once every row is in."""

    def __init__(self) -> None:
        self._rows: list[tuple[list[str], dict[str, float], list[str]]] = []

    def add(self, entry: Entry) -> None:
        student, result = entry.student, entry.result
        points = entry.adjustment.points if entry.adjustment else None
        first = [
            *map(_text, (student.id, student.name, student.email, result.status)),
            *map(_number, (entry.score, result.max_score, result.score, points)),
        ]
        notes = " ".join(filter(None, (result.reason, *entry.attention)))
        last = list(map(_text, (student.submitted_at or "", notes, entry.feedback)))
        self._rows.append((first, {task.name: task.score for task in result.tasks}, last))

    def render(self) -> bytes:
        tasks = list(dict.fromkeys(name for _, scores, _ in self._rows for name in scores))
        headings = [f"task {name}" if name.lower() in _FIRST + _LAST else name for name in tasks]
        # Without the mark, Excel misreads every name that is not ASCII.
        style = Style(bom=True)
        lines = [style.line([*_FIRST, *headings, *_LAST])]
        lines += (
            style.line([*first, *(_number(scores.get(name)) for name in tasks), *last])
            for first, scores, last in self._rows
        )
        return style.encode("".join(lines))


def _text(text: str) -> str:
    return spreadsheet_text(printable(text))


def _number(value: float | None) -> str:
    return "" if value is None else number(value)
