"""One request's view of the desk: who is asking, the decisions as they are, and pages."""

from __future__ import annotations

import contextlib
import getpass
import re
from collections.abc import Sequence
from functools import cached_property
from typing import Any
from urllib.parse import unquote

from flask import Response, abort, current_app, g, redirect, request, url_for
from werkzeug.wrappers import Response as AnyResponse

from grader.core.errors import InputError
from grader.course.decisions.ledger import CLASS, Action, Conflict
from grader.course.store.records import Record
from grader.desk.desk import Desk
from grader.desk.guards import page_policy
from grader.desk.history import Line, Told, changed_since, moved_marks, told
from grader.desk.index import FLAGGED, ClassIndex, Order, Row
from grader.desk.masking import Mask
from grader.desk.shown import Shown, shown_now
from grader.figures.drawing import render
from grader.pages import phrases
from grader.pages.rendering import assets

WHO_COOKIE, HIDDEN_COOKIE = "grader-who", "grader-names-hidden"
STALE = "something changed while you had the page open"
_PACKAGE = "grader.desk"


class Visit:
    """`wholly` is for pages that list the class; see `Desk.sync`."""

    def __init__(self, *, wholly: bool = False) -> None:
        self.desk: Desk = current_app.extensions["desk"]
        self.entries = self.desk.sync(wholly=wholly)
        self.index: ClassIndex = self.desk.index
        self.settings = self.entries.settings
        self.about = self.settings.about
        self.hidden = request.cookies.get(HIDDEN_COOKIE) == "yes"
        self.chosen_name = unquote(request.cookies.get(WHO_COOKIE, ""))[:60]

    @cached_property
    def who(self) -> str:
        with contextlib.suppress(OSError, KeyError):
            return self.chosen_name or getpass.getuser()
        return "staff"

    @property
    def seen(self) -> int:
        """The latest action that the page with this form knew of."""
        seen = request.form.get("seen", type=int)
        return abort(400) if seen is None else max(0, min(seen, self.entries.action))

    @property
    def order(self) -> Order:
        return self.index.shuffled if self.hidden else self.index.by_name

    @property
    def flagged(self) -> int:
        return len(self.index.members(FLAGGED))

    def row(self, key: str) -> Row:
        return self.index.rows[self.index.ids.get(key) or abort(404)]

    def record(self, key: str) -> Record:
        return self.desk.record(self.row(key).student.id) or abort(404)

    def name(self, student_id: str) -> str:
        if (row := self.index.rows.get(student_id)) is None:
            return "Someone who is no longer listed" if self.hidden else student_id
        if self.hidden:
            return f"Student {self.index.numbers[row.key]}"
        return row.student.name or student_id

    def mask(self, student_id: str = CLASS) -> Mask:
        """For text about this student, or else about anybody."""
        ids = [student_id, self.entries.desk(student_id).get("partner")]
        people = [self.index.rows[each].student for each in ids if each in self.index.rows]
        return Mask(people, self.index.names, on=self.hidden)

    def shown(self, record: Record) -> tuple[Shown, list[Line]]:
        """What the page with this form showed, and each of those values that differs now."""
        now = shown_now(record, self.entries)
        try:
            then = Shown.decoded(request.form["work"]) if request.form.get("work") else now
        except ValueError:
            abort(400)
        return then, [(record.student.id, words) for words in then.differences(now)]

    def changed_since_seen(self, subject: str, *prefixes: str) -> list[Line]:
        return changed_since(self.seen, subject, prefixes or ("",), self.desk.ledger, self.entries)

    def link(self, student_id: str, endpoint: str = "student.screen", **more: Any) -> str:
        return url_for(endpoint, key=self.index.rows[student_id].key, **more)

    def told(self, action: Action, only: str | None = None) -> Told:
        return told(action, self.desk.ledger, self.entries, only)

    def page(
        self,
        template: str,
        error: InputError | None = None,
        differences: Sequence[Line] = (),
        **values: Any,
    ) -> Response:
        """With an `error`, the page says that nothing was saved, and why. `differences` are what
        has changed since the page that was sent."""
        own = assets("", (_PACKAGE, "desk.css desk.js"))
        about_whom = self.index.ids.get((request.view_args or {}).get("key", ""), CLASS)
        action = request.args.get("saved", 0, type=int) if error is None else 0
        known = 0 < action <= self.entries.action
        saved = self.desk.ledger.actions(1, before=action + 1) if known else []
        html = render(
            _PACKAGE,
            template,
            **own,
            **values,
            visit=self,
            about=self.about,
            url=url_for,
            here=request.full_path if request.method == "GET" else url_for("queue.show"),
            endpoint=request.endpoint,
            phrases=phrases,
            error=error and self.mask(about_whom)(str(error)),
            differences=differences,
            moved=moved_marks(action, self.desk.ledger, self.entries) if saved else [],
            saved=self.told(saved[0]) if saved else None,
        )
        status = 200
        if error:
            status = 409 if differences or isinstance(error, Conflict) else 422
        return Response(
            html, status, {"Content-Security-Policy": page_policy(own["script_digest"])}
        )


def onward(address: str, action: int = 0) -> AnyResponse:
    """After a form: the page to go to, which then says what was saved."""
    g.saved = action
    address = re.sub(r"&saved=\d+", "", address)
    # The page that named the address may be from before a restart.
    address = re.sub(r"(?<=[?&]token=)[^&]*", lambda _: request.args["token"], address)
    return redirect(f"{address}&saved={action}" if action else address, 303)


def back(action: int = 0) -> AnyResponse:
    """To the page that the form names, if it is one of ours."""
    address = request.form.get("back", "")
    ours = re.fullmatch(r"/(\w[\w/]*)?\?[\w=&%+.:~-]+", address, re.ASCII)
    return onward(address if ours else url_for("queue.show"), action)
