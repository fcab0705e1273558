"""One request's view of the desk: who is asking, the current decisions, and where to go next."""

from __future__ import annotations

import contextlib
import getpass
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any
from urllib.parse import unquote

from flask import Response, abort, current_app, g, redirect, request, url_for
from werkzeug.wrappers import Response as AnyResponse

from grader.core.errors import InputError
from grader.course.decisions.ledger import CLASS, Action, Conflict
from grader.course.store.records import Record
from grader.desk.desk import Desk
from grader.desk.fields import Snapshot, snapshot_of
from grader.desk.guards import page_policy
from grader.desk.history import Line, Summary, changed_since, moved_marks, summary_of
from grader.desk.index import EVERYONE, FLAGGED, GROUP, UNMARKED, UPLOADED, ClassIndex, Order, Row
from grader.desk.masking import Mask
from grader.figures.templating import render
from grader.pages import phrases
from grader.pages.rendering import assets

WHO_COOKIE, HIDDEN_COOKIE = "grader-who", "grader-names-hidden"
STALE = "something changed while you had the page open"
_PACKAGE = "grader.desk"
_MOST_PASSED_OVER = 50


class Visit:
    """`all_rows` is for pages that list the class; see `Desk.sync`."""

    def __init__(self, *, all_rows: bool = False) -> None:
        self.desk: Desk = current_app.extensions["desk"]
        self.entries = self.desk.sync(all_rows=all_rows)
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
        """Hides names in text about this student or, with no id, about anybody."""
        ids = [student_id, self.entries.desk(student_id).get("partner")]
        people = [self.index.rows[each].student for each in ids if each in self.index.rows]
        return Mask(people, self.index.names, on=self.hidden)

    def snapshot(self, record: Record) -> tuple[Snapshot, list[Line]]:
        """What the page with this form showed, and each of those values that differs now."""
        now = snapshot_of(record, self.entries)
        try:
            then = Snapshot.decoded(request.form["work"]) if request.form.get("work") else now
        except ValueError:
            abort(400)
        return then, [(record.student.id, words) for words in then.differences(now)]

    def changed_since_seen(self, subject: str, *prefixes: str) -> list[Line]:
        return changed_since(self.seen, subject, prefixes or ("",), self.desk.ledger, self.entries)

    def link(self, student_id: str, endpoint: str = "student.screen", **more: Any) -> str:
        return url_for(endpoint, key=self.index.rows[student_id].key, **more)

    def summary(self, action: Action, only: str | None = None) -> Summary:
        return summary_of(action, self.desk.ledger, self.entries, only)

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
            here=request.full_path if request.method == "GET" else url_for("lists.queue"),
            endpoint=request.endpoint,
            phrases=phrases,
            error=self.mask(about_whom)(str(error)) if error else None,
            differences=differences,
            moved=moved_marks(action, self.desk.ledger, self.entries) if saved else [],
            saved=self.summary(saved[0]) if saved else None,
        )
        status = 200
        if error:
            status = 409 if differences or isinstance(error, Conflict) else 422
        return Response(
            html, status, {"Content-Security-Policy": page_policy(own["script_digest"])}
        )


def redirect_to(address: str, action: int = 0) -> AnyResponse:
    """Ends a form. The page at the address will say what the action saved."""
    g.saved = action
    address = re.sub(r"&saved=\d+", "", address)
    # The page that named the address may be from before a restart.
    address = re.sub(r"(?<=[?&]token=)[^&]*", lambda _: request.args["token"], address)
    return redirect(f"{address}&saved={action}" if action else address, 303)


def redirect_back(action: int = 0) -> AnyResponse:
    """Redirects to the page that the form names, if that is one of the desk's."""
    address = request.form.get("back", "")
    ours = re.fullmatch(r"/(\w[\w/]*)?\?[\w=&%+.:~-]+", address, re.ASCII)
    return redirect_to(address if ours else url_for("lists.queue"), action)


@dataclass(frozen=True)
class Walk:
    """Going from student to student: through the class, those with one `question` to mark, or those
    with a `flag`, which is a group's key or "any"."""

    visit: Visit
    question: str = ""
    flag: str = ""

    @staticmethod
    def requested(visit: Visit) -> Walk:
        walk = Walk(visit, request.args.get("question", ""), request.args.get("flag", ""))
        if walk.question and walk.question not in visit.about.manual:
            abort(404)
        return walk

    @property
    def arguments(self) -> dict[str, str | None]:
        return {"question": self.question or None, "flag": self.flag or None}

    @property
    def members(self) -> set[str]:
        index = self.visit.index
        if self.question:
            return index.members(UPLOADED)
        if self.flag == "any":
            return index.members(FLAGGED)
        return index.members(GROUP + self.flag if self.flag else EVERYONE)

    @property
    def unmarked(self) -> set[str]:
        return self.visit.index.members(UNMARKED + self.question)

    def neighbour(self, student_id: str | None, step: int) -> str | None:
        return next(self.visit.order.after(student_id, self.members, step), None)

    def next_to_do(self, student_id: str | None) -> str | None:
        """For a question, the next who is unmarked, and whom nobody else has open if possible."""
        if not self.question:
            return self.neighbour(student_id, 1)
        taken = self.visit.desk.claims.of_others(self.visit.who, self.question)
        ahead = self.visit.order.after(student_id, self.unmarked)
        near = list(islice(ahead, min(len(taken), _MOST_PASSED_OVER) + 1))
        return min(near, key=lambda each: each in taken, default=None)
