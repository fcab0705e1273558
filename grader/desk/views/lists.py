"""The class, and the history of decisions, a page at a time."""

from __future__ import annotations

import re

from flask import Blueprint, request
from werkzeug.wrappers import Response

from grader.core.results import Student
from grader.course.decisions.ledger import NOW
from grader.desk.index import EVERYONE
from grader.desk.visit import Visit
from grader.pages.tally import folded

routes = Blueprint("lists", __name__)

_STUDENTS_A_PAGE, _ACTIONS_A_PAGE = 500, 50


@routes.get("/students")
def students() -> Response:
    visit, query = Visit(wholly=True), request.args.get("search", "")
    among, words = request.args.get("among", EVERYONE), re.split(r"[\s,]+", folded(query))

    def is_wanted(student: Student) -> bool:
        people = () if visit.hidden else (student, *student.members)
        known = [each for p in people for each in (p.id, p.name, p.email, p.login, p.sis_id)]
        text = folded(" ".join([visit.name(student.id), *known]))
        return all(word in text for word in words)

    rows = [visit.index.rows[each] for each in visit.order.beyond(None, visit.index.members(among))]
    rows = [row for row in rows if not query or is_wanted(row.student)]
    start = max(request.args.get("start", 0, type=int), 0)
    end = start + _STUDENTS_A_PAGE
    return visit.page(
        "students.html",
        rows=rows[start:end],
        found=len(rows),
        query=query,
        among=among,
        more=end if end < len(rows) else None,
    )


@routes.get("/history")
def history() -> Response:
    visit = Visit()
    before = min(max(request.args.get("before", NOW, type=int), 0), visit.entries.action + 1)
    actions = visit.desk.ledger.actions(_ACTIONS_A_PAGE, before=before)
    return visit.page("history.html", history=list(map(visit.told, actions)))
