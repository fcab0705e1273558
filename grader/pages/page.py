"""A student's page: the score, then for each task the problem, the evidence and the hint."""

from __future__ import annotations

from grader.core.results import Adjustment, Entry, Marking, Result, Student, for_student
from grader.core.tasks import About
from grader.figures.drawing import render
from grader.figures.pictures import TOO_LARGE, picture_html
from grader.pages import phrases
from grader.pages.rendering import render_document

MOST_BYTES = 200_000


def entry_page(about: About, entry: Entry) -> str:
    facts = entry.student, entry.result, entry.adjustment
    return render_page(about, *facts, score=entry.score, marking=entry.marking)


def render_page(
    about: About,
    student: Student,
    result: Result,
    adjustment: Adjustment | None = None,
    *,
    score: float | None = None,
    marking: Marking | None = None,
) -> str:
    """`score` is the grade that is reported. With no `marking`, as in a self-check, it can be
    left to follow from the result and the adjustment."""
    result = for_student(result, about.reveal)
    if score is None and marking is None:
        score = _final_score(result, adjustment)
    pictures = _pictures(result)
    largest_last = sorted(pictures, key=lambda name: len(pictures[name]))
    while True:
        page = render_document(
            "page.html",
            "",
            about=about,
            student=student,
            result=result,
            adjustment=adjustment,
            score=score,
            marking=marking or Marking(),
            pictures=pictures,
            phrases=phrases,
        )
        if len(page.encode()) < MOST_BYTES or not largest_last:
            return page
        pictures[largest_last.pop()] = f"<p>{TOO_LARGE}</p>"


def tasks_html(about: About, result: Result) -> str:
    """The notes and the tasks, as a fragment for another page."""
    values = {"about": about, "result": result, "pictures": _pictures(result), "phrases": phrases}
    return render("grader.pages", "tasks.html", **values)


def _pictures(result: Result) -> dict[tuple[str, int], str]:
    """By task, and by place among its faults."""
    return {
        (task.name, place): picture_html(fault.finding.picture)
        for task in result.tasks
        for place, fault in enumerate(task.faults)
        if fault.finding.picture
    }


def _final_score(result: Result, adjustment: Adjustment | None) -> float | None:
    if adjustment is None or adjustment.points is None:
        return result.score
    return round((adjustment.raw_score or 0) + adjustment.points, 6)
