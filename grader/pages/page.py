"""A student's page: the score, then for each task the problem, the evidence and the hint."""

from __future__ import annotations

from collections.abc import Iterator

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
    for pictures in _ever_smaller(view):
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
        if len(page.encode()) < _MOST_BYTES:
            break
    return page


def _ever_smaller(view: ResultView) -> Iterator[dict[tuple[str, int], str]]:
    """Yields the pictures each time that it has cut the view or them down. First the steps go, from
    the smallest loss up. Then the pictures, from the largest down, and last the code."""
    pictures = _pictures(view)
    yield pictures
    walked = [task.findings for task in reversed(view.tasks) if any(f.walk for f in task.findings)]
    for findings in walked:
        findings[:] = [f._replace(walk=f.walk and f.walk.first_wrong_only()) for f in findings]
        yield pictures
    for name in sorted(pictures, key=lambda name: len(pictures[name]))[::-1]:
        pictures[name] = f"<p>{TOO_LARGE}</p>"
        yield pictures
    for findings in walked:
        findings[:] = [each._replace(walk=None) for each in findings]
        yield pictures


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
