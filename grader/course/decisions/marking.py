"""Marks and comments, from what was typed and from the rubric."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping

from grader.core.results import Comment, ManualMark, Marking, SourceLine
from grader.course.decisions.keys import line_of, under
from grader.course.decisions.ledger import Values

# Where a question's rubric starts.
FULL, ZERO = "full", "zero"


def marking_of(
    manual: Mapping[str, float], values: Values, rubric: Values, upload_of: Callable[[Values], str]
) -> Marking:
    """Nothing is `pending` yet.

    rubric     the rubric's comments by id
    upload_of  which upload a line comment is about, in words
    """
    marks = {}
    for question, most in manual.items():
        comments = given(question, values, rubric)
        if own := values.get(f"comment/{question}"):
            comments.append(Comment(own))
        marks[question] = ManualMark(mark_of(question, most, values, rubric), most, tuple(comments))
    lines = [
        (SourceLine(comment["file"], line_of(key)[0], "", comment["source"]), comment)
        for key, comment in under("line", values).items()
    ]
    on_lines = [
        Comment(comment["text"], where=where, upload=upload_of(comment))
        for where, comment in sorted(lines, key=lambda each: (each[0].file, each[0].line))
    ]
    return Marking(marks, (), (*given("", values, rubric), *on_lines))


def given(question: str, values: Values, rubric: Values) -> list[Comment]:
    items = (rubric.get(each) for each in values.get(f"rubric/{question}", ()))
    return [Comment(item["text"], item["points"]) for item in items if item]


def mark_of(question: str, most: float, values: Values, rubric: Values) -> float | None:
    """Rubric points are added to the typed mark or, with none, to where the rubric started when
    they were given. So a later change of that starting point moves no mark."""
    comments = given(question, values, rubric)
    mark: float | None = values.get(f"mark/{question}")
    if mark is None and comments:
        mark = {FULL: most, ZERO: 0}.get(values.get(f"start/{question}", ""))
    if mark is None or mark > most:
        return None
    return round(min(max(mark + sum(each.points for each in comments), 0), most), 6)


def first_start(points: Iterable[float]) -> str | None:
    """The starting point that the first rubric comment with points implies."""
    return next((ZERO if each > 0 else FULL for each in points if each), None)
