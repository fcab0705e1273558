"""A student's page: the score, then for each task the problem, the evidence and the hint."""

from __future__ import annotations

from grader.core.results import Adjustment, Entry, Marking, Result, Student
from grader.core.tasks import About
from grader.figures.pictures import TOO_LARGE, picture_html
from grader.figures.templating import render
from grader.pages import phrases
from grader.pages.rendering import render_document
from grader.pages.view import ResultView, result_view

_MOST_BYTES = 200_000


def entry_page(about: About, entry: Entry) -> str:
    return render_page(
        about,
        entry.student,
        entry.result,
        entry.adjustment,
        score=entry.score,
        marking=entry.marking,
    )


def render_page(
    about: About,
    student: Student,
    result: Result,
    adjustment: Adjustment | None = None,
    *,
    score: float | None = None,
    marking: Marking | None = None,
) -> str:
    """`score` is the grade that is reported. If there is no `marking`, as in a self-check, it
    may be left out, and then follows from the result and the adjustment."""
    view = result_view(result, about.reveal)
    if score is None and marking is None:
        score = _final_score(result, adjustment)
    pictures = _pictures(view)
    largest_last = sorted(pictures, key=lambda name: len(pictures[name]))
    while True:
        page = render_document(
            "page.html",
            "",
            about=about,
            student=student,
            result=result,
            view=view,
            adjustment=adjustment,
            score=score,
            marking=marking or Marking(),
            pictures=pictures,
            phrases=phrases,
        )
        if len(page.encode()) < _MOST_BYTES or not largest_last:
            return page
        pictures[largest_last.pop()] = f"<p>{TOO_LARGE}</p>"


def tasks_html(about: About, result: Result) -> str:
    """The notes and the tasks, as a fragment for another page."""
    view = result_view(result, about.reveal)
    return render("grader.pages", "tasks.html", view=view, pictures=_pictures(view))


def _pictures(view: ResultView) -> dict[tuple[str, int], str]:
    """The HTML of each picture, by its task and its finding's position in that task."""
    return {
        (task.name, position): picture_html(finding.picture)
        for task in view.tasks
        for position, finding in enumerate(task.findings)
        if finding.picture
    }


def _final_score(result: Result, adjustment: Adjustment | None) -> float | None:
    if adjustment is None or adjustment.points is None:
        return result.score
    return round((adjustment.raw_score or 0) + adjustment.points, 6)
