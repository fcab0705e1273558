"""The queue: who needs a human, grouped by cause."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any
from urllib.parse import quote

from flask import Blueprint, abort, request, url_for
from werkzeug.wrappers import Response

from grader.core.errors import InputError
from grader.core.results import Flag
from grader.course.decisions.facts import with_facts
from grader.course.decisions.ledger import CLASS
from grader.course.store.concerns import class_flags
from grader.course.store.flags import fingerprint
from grader.desk.form import text_of, tidy
from grader.desk.index import (
    FLAGGED,
    SETTLED,
    UNCONFIRMED,
    UNMARKED,
    UPLOADED,
    Row,
    key_of,
    settling,
)
from grader.desk.visit import HIDDEN_COOKIE, WHO_COOKIE, Visit, back, onward
from grader.desk.walks import Walk

routes = Blueprint("queue", __name__)

_URGENCY = ("error", "outdated", "missing", "code", "points", "late", "upload", "absent")
_A_YEAR = 365 * 24 * 3600


@dataclass
class Group:
    """`members` has each student's row, with their flag and its fingerprint."""

    flag: Flag
    members: list[tuple[Row, str, Flag]] = field(default_factory=list)

    @property
    def key(self) -> str:
        return key_of(self.flag.group)


def _groups(visit: Visit, among: str, flags: Callable[[Row], dict[str, Flag]]) -> list[Group]:
    groups: dict[str, Group] = {}
    for student_id in visit.order.beyond(None, visit.index.members(among)):
        row = visit.index.rows[student_id]
        for mark, flag in flags(row).items():
            groups.setdefault(flag.group, Group(flag)).members.append((row, mark, flag))
    return sorted(groups.values(), key=lambda g: (_URGENCY.index(g.flag.kind), -len(g.members)))


@routes.get("/")
def show() -> Response:
    visit = Visit(wholly=True)
    open_ = visit.entries.class_flags()
    return visit.page(
        "queue.html",
        groups=_groups(visit, FLAGGED, lambda row: row.flags),
        settled=_groups(visit, SETTLED, lambda row: row.settled),
        shared=[(fingerprint(f), f, f in open_) for f in class_flags(visit.settings.shared)],
        unmarked={q: len(visit.index.members(UNMARKED + q)) for q in visit.about.manual},
        unconfirmed=len(visit.index.members(UNCONFIRMED)),
        extension=partial(_extension_of, visit),
        uploaded=len(visit.index.members(UPLOADED)),
        changed_sheet=_changed_sheet(visit),
    )


def _extension_of(visit: Visit, row: Row) -> str:
    return text_of("extension", row.facts.extension or None, visit.settings)


def _changed_sheet(visit: Visit) -> str:
    folder = visit.desk.folder
    path, applied = folder.recall(visit.settings.adjustments), folder.adjustments_copy
    comparable = path and path.is_file() and applied.is_file()
    return path.name if path and comparable and path.read_bytes() != applied.read_bytes() else ""


@routes.get("/start")
def start() -> Response:
    visit = Visit()
    walk = Walk.requested(visit)
    if walk.question and not visit.chosen_name:
        return visit.page("name.html")
    chosen = visit.index.ids.get(request.args.get("student", ""))
    first = chosen or walk.next_to_do(None) or walk.beside(None, 1)
    return onward(
        visit.link(first, "student.screen", **walk.arguments) if first else url_for(".show")
    )


@routes.post("/flags")
def act() -> Response:
    """On each ticked flag, which is named as `KEY:FINGERPRINT`."""
    visit, action = Visit(wholly=True), request.form.get("do")
    shared = {fingerprint(flag): flag for flag in class_flags(visit.settings.shared)}
    changes: dict[tuple[str, str], object] = {}
    for key, _, mark in (each.partition(":") for each in request.form.getlist("flag")):
        row = visit.row(key) if key else None
        subject, flags = (row.student.id, row.flags | row.settled) if row else (CLASS, shared)
        if mark not in flags:
            raise InputError(
                "the facts of one of these flags have changed; look at the queue again"
            )
        if action == "zero" and row and row.status == "missing":
            values = _zero(visit, row, flags[mark])
        elif action == "settle" and row and mark in row.flags:
            values = settling(mark, row)
        elif action in ("settle", "reopen"):
            values = {f"settled/{mark}": flags[mark].cause if action == "settle" else None}
        else:
            abort(400)
        changes |= {(subject, name): value for name, value in values.items()}
    if not changes:
        raise InputError("nobody was ticked")
    return back(visit.desk.save(visit.who, changes, visit.seen))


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
        return onward(url_for(".show"), undone)
    return back(undone)


@routes.post("/preferences")
def preferences() -> Response:
    response = back()
    for cookie, name in ((WHO_COOKIE, "who"), (HIDDEN_COOKIE, "hidden")):
        if name in request.form:
            value = quote(" ".join(tidy(request.form[name]).split())[:60])
            response.set_cookie(cookie, value, _A_YEAR, httponly=True, samesite="Lax")
    return response
