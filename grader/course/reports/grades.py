"""grades.csv: one row per submission, with a column per task and per marked question."""

from __future__ import annotations

from grader.core.results import Entry
from grader.core.tables import Dialect
from grader.core.text import number, printable, spreadsheet_text
from grader.pages.phrases import unmarked

_FIRST = ("id", "name", "email", "status", "score", "max_score", "raw_score", "adjustment")
_LAST = ("submitted_at", "attention", "feedback")


class GradeTable:
    """Kept results may come from an assignment with other tasks, so the columns are known only
    once every row is in."""

    def __init__(self) -> None:
        self._rows: list[tuple[list[str], dict[str, float | None], list[str]]] = []
        self._questions: list[str] = []

    def add(self, entry: Entry) -> None:
        student, result = entry.student, entry.result
        points = entry.adjustment.points if entry.adjustment else None
        first = [
            *map(_text, (student.id, student.name, student.email, result.status)),
            *map(_number, (entry.score, entry.max_score, result.score, points)),
        ]
        notes = " ".join(filter(None, (entry.unsaid_reason, unmarked(entry), *entry.attention)))
        last = list(map(_text, (student.submitted_at or "", notes, entry.feedback)))
        scores: dict[str, float | None] = {task.name: task.score for task in result.tasks}
        marks = {question: mark.score for question, mark in entry.marking.marks.items()}
        self._questions = list(marks)
        self._rows.append((first, scores | marks, last))

    def render(self) -> bytes:
        tasks = list(dict.fromkeys(name for _, scores, _ in self._rows for name in scores))
        tasks.sort(key=self._questions.__contains__)
        headings = [f"task {name}" if name.lower() in _FIRST + _LAST else name for name in tasks]
        # Without the mark, Excel misreads every name that is not ASCII.
        style = Dialect(bom=True)
        lines = [style.line([*_FIRST, *map(_text, headings), *_LAST])]
        lines += (
            style.line([*first, *(_number(scores.get(name)) for name in tasks), *last])
            for first, scores, last in self._rows
        )
        return style.encode("".join(lines))


def _text(text: str) -> str:
    return spreadsheet_text(printable(text))


def _number(value: float | None) -> str:
    return "" if value is None else number(value)
