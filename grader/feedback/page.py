"""A student's page: the score, then for each task the problem, the evidence and the hint."""

from __future__ import annotations

from grader.feedback import phrases
from grader.feedback.pictures import TOO_LARGE, picture_html
from grader.feedback.rendering import render_document
from grader.results import Adjustment, Result, Student, for_student
from grader.suite import About

MOST_BYTES = 200_000


def render_page(
    about: About,
    student: Student,
    result: Result,
    adjustment: Adjustment | None = None,
    *,
    score: float | None = None,
) -> str:
    """`score` is the grade that is reported. It is needed only where staff gave one to a
    submission with no computed score; otherwise it follows from the result and the adjustment."""
    result = for_student(result, about.reveal)
    pictures = {
        task.name: picture_html(task.finding.picture)
        for task in result.tasks
        if task.finding and task.finding.picture
    }
    largest_last = sorted(pictures, key=lambda name: len(pictures[name]))
    while True:
        page = render_document(
            "page.html",
            "",
            about=about,
            student=student,
            result=result,
            adjustment=adjustment,
            score=_final_score(result, adjustment) if score is None else score,
            pictures=pictures,
            phrases=phrases,
        )
        if len(page.encode()) < MOST_BYTES or not largest_last:
            return page
        pictures[largest_last.pop()] = f"<p>{TOO_LARGE}</p>"


def _final_score(result: Result, adjustment: Adjustment | None) -> float | None:
    if adjustment is None or adjustment.points is None:
        return result.score
    return round((adjustment.raw_score or 0) + adjustment.points, 6)
