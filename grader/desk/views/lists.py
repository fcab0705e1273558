"""The pages about the whole class: the queue of flags, the list of students, and the history."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any
from urllib.parse import quote

from flask import Blueprint, abort, request, url_for
from werkzeug.wrappers import Response

from grader.core.errors import InputError
from grader.core.results import Flag, Student
from grader.course.decisions.facts import with_facts
from grader.course.decisions.ledger import CLASS, NOW
from grader.course.store.flags import class_flags, fingerprint
from grader.desk.fields import one_line, text_of
from grader.desk.index import (
    EVERYONE,
    FLAGGED,
    SETTLED,
    UNCONFIRMED,
    UNMARKED,
    UPLOADED,
    Row,
    key_of,
    values_to_settle,
)
from grader.desk.visit import HIDDEN_COOKIE, WHO_COOKIE, Visit, Walk, redirect_back, redirect_to
from grader.pages.dashboard import folded

routes = Blueprint("lists", __name__)

_URGENCY = ("error", "outdated", "missing", "code", "points", "late", "upload", "absent")
_A_YEAR = 365 * 24 * 3600
_STUDENTS_A_PAGE, _ACTIONS_A_PAGE = 500, 50


@dataclass
class Group:
    """Flags with one cause. `members` has each one's row, fingerprint and flag."""

    flag: Flag
    members: list[tuple[Row, str, Flag]] = field(default_factory=list)

    @property
    def key(self) -> str:
        return key_of(self.flag.group)


def _groups(visit: Visit, among: str, flags: Callable[[Row], dict[str, Flag]]) -> list[Group]:
    groups: dict[str, Group] = {}
    for student_id in visit.order.after(None, visit.index.members(among)):
        row = visit.index.rows[student_id]
        for flag_id, flag in flags(row).items():
            groups.setdefault(flag.group, Group(flag)).members.append((row, flag_id, flag))
    return sorted(groups.values(), key=lambda g: (_URGENCY.index(g.flag.kind), -len(g.members)))


@routes.get("/")
def queue() -> Response:
    visit = Visit(all_rows=True)
    open_flags = visit.entries.class_flags()
    return visit.page(
        "queue.html",
        groups=_groups(visit, FLAGGED, lambda row: row.flags),
        settled=_groups(visit, SETTLED, lambda row: row.settled),
        shared=[(fingerprint(f), f, f in open_flags) for f in class_flags(visit.settings.shared)],
        unmarked={q: len(visit.index.members(UNMARKED + q)) for q in visit.about.manual},
        unconfirmed=len(visit.index.members(UNCONFIRMED)),
        extension=partial(_extension_of, visit),
        uploaded=len(visit.index.members(UPLOADED)),
        changed_sheet=_changed_sheet(visit),
    )


def _extension_of(visit: Visit, row: Row) -> str:
    return text_of("extension", row.facts.extension or None, visit.settings)


def _changed_sheet(visit: Visit) -> str:
    """The name of the adjustments file, if it has been edited since it was applied."""
    folder = visit.desk.folder
    path, applied = folder.recall(visit.settings.adjustments), folder.adjustments_copy
    if not (path and path.is_file() and applied.is_file()):
        return ""
    return path.name if path.read_bytes() != applied.read_bytes() else ""


@routes.get("/start")
def start() -> Response:
    visit = Visit()
    walk = Walk.requested(visit)
    if walk.question and not visit.chosen_name:
        return visit.page("name.html")
    chosen = visit.index.ids.get(request.args.get("student", ""))
    first = chosen or walk.next_to_do(None) or walk.neighbour(None, 1)
    return redirect_to(
        visit.link(first, "student.screen", **walk.arguments) if first else url_for(".queue")
    )


@routes.post("/flags")
def act() -> Response:
    """Acts on each ticked flag. It is sent as `KEY:FINGERPRINT`, with no key for the class."""
    visit, action = Visit(all_rows=True), request.form.get("do")
    shared = {fingerprint(flag): flag for flag in class_flags(visit.settings.shared)}
    changes: dict[tuple[str, str], object] = {}
    for key, _, flag_id in (each.partition(":") for each in request.form.getlist("flag")):
        row = visit.row(key) if key else None
        subject, flags = (row.student.id, row.flags | row.settled) if row else (CLASS, shared)
        if flag_id not in flags:
            raise InputError(
                "the facts of one of these flags have changed; look at the queue again"
            )
        if action == "zero" and row and row.status == "missing":
            values = _zero(visit, row, flags[flag_id])
        elif action == "settle" and row and flag_id in row.flags:
            values = values_to_settle(flag_id, row)
        elif action in ("settle", "reopen"):
            values = {f"settled/{flag_id}": flags[flag_id].cause if action == "settle" else None}
        else:
            abort(400)
        changes |= {(subject, name): value for name, value in values.items()}
    if not changes:
        raise InputError("nobody was ticked")
    return redirect_back(visit.desk.save(visit.who, changes, visit.seen))


def _zero(visit: Visit, row: Row, flag: Flag) -> dict[str, Any]:
    if row.facts.extension_is_running:
        raise InputError(
            f"{visit.name(row.student.id)} has an extension until {_extension_of(visit, row)}, "
            "and waits for it; untick them"
        )
    # Where something was handed in, its written part may still earn marks.
    return with_facts({"score": 0} if flag.kind == "absent" else {"zero": True}, row.facts)


@routes.post("/undo")
def undo() -> Response:
    visit, action = Visit(), request.form.get("action", 0, type=int)
    if not 0 < action <= visit.entries.action:
        abort(404)
    only = visit.row(request.form["student"]).student.id if "student" in request.form else None
    undone = visit.desk.undo(visit.who, action, only)
    # Undoing a credit can take the partner, and so their screen, away.
    if visit.index.rows.keys() - Visit().index.rows.keys():
        return redirect_to(url_for(".queue"), undone)
    return redirect_back(undone)


@routes.post("/preferences")
def preferences() -> Response:
    response = redirect_back()
    for cookie, name in ((WHO_COOKIE, "who"), (HIDDEN_COOKIE, "hidden")):
        if name in request.form:
            value = quote(one_line(request.form[name])[:60])
            response.set_cookie(cookie, value, _A_YEAR, httponly=True, samesite="Lax")
    return response


@routes.get("/students")
def students() -> Response:
    visit, query = Visit(all_rows=True), request.args.get("search", "")
    among, words = request.args.get("among", EVERYONE), re.split(r"[\s,]+", folded(query))

    def is_wanted(student: Student) -> bool:
        people = () if visit.hidden else (student, *student.members)
        known = [each for p in people for each in (p.id, p.name, p.email, p.login, p.sis_id)]
        text = folded(" ".join([visit.name(student.id), *known]))
        return all(word in text for word in words)

    rows = [visit.index.rows[each] for each in visit.order.after(None, visit.index.members(among))]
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
    return visit.page("history.html", history=list(map(visit.summary, actions)))
