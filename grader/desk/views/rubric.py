"""The rubric: reusable comments with points. Changing one changes it for all who have it."""

from __future__ import annotations

from typing import Any, NamedTuple

from flask import Blueprint, abort, request, url_for
from werkzeug.wrappers import Response

from grader.core.errors import InputError
from grader.course.decisions.ledger import CLASS, Values, under
from grader.course.decisions.scores import FULL, ZERO
from grader.desk.fields import implied_starts, new_item_id, rubric_item
from grader.desk.index import HAS_COMMENT
from grader.desk.visit import Visit, redirect_to
from grader.pages.phrases import signed

routes = Blueprint("rubric", __name__)


class _Row(NamedTuple):
    """A row of the form, as it was sent. A new comment has no `item`."""

    question: str
    item: str
    text: str
    points: str


@routes.route("/rubric", methods=["GET", "POST"])
def show() -> Response:
    visit, error = Visit(), None
    rows: list[_Row] = []
    starts: dict[str, str] = {}
    if request.method == "POST":
        rows, starts = _edits(visit)
        try:
            return redirect_to(url_for(".show"), _save(visit, rows, starts))
        except InputError as refusal:
            visit, error = Visit(), refusal
    rubric = visit.entries.rubric
    return visit.page(
        "rubric.html",
        error,
        visit.changed_since_seen(CLASS, "item/", "start/") if error else (),
        rubric=rubric,
        uses={item: len(visit.index.members(HAS_COMMENT + item)) for item in rubric},
        has_comment=HAS_COMMENT,
        starts=under("start", {**visit.entries.desk(CLASS), **starts}),
        # An edit of a comment that has been deleted meanwhile is offered as a new one.
        typed={(row.question, row.item if row.item in rubric else ""): row for row in rows},
    )


def _edits(visit: Visit) -> tuple[list[_Row], dict[str, str]]:
    """The rows and the starting points that differ from what the page showed."""
    then = visit.desk.ledger.values(CLASS, visit.seen)
    columns = (request.form.getlist(name) for name in _Row._fields)
    rows = [_Row(*cells) for cells in zip(*columns, strict=False)]
    starts = {
        key: start
        for key, start in request.form.items()
        if key.startswith("start/") and start in (FULL, ZERO) and start != then.get(key)
    }
    if {row.question for row in rows} - {"", *visit.about.manual}:
        abort(404)
    return [row for row in rows if _is_edited(row, then)], starts


def _is_edited(row: _Row, then: Values) -> bool:
    item = then.get(f"item/{row.item}")
    shown = (item["text"], signed(item["points"])) if item else ("", "")
    return (row.text.strip(), row.points.strip()) != shown


def _save(visit: Visit, rows: list[_Row], starts: dict[str, str]) -> int:
    values: dict[str, Any] = dict(starts)
    deleted = request.form.get("delete")
    for position, row in enumerate(rows):
        if not row.item or row.item != deleted:
            try:
                item = rubric_item(row.question, row.text, row.points, visit.settings)
            except ValueError as error:
                raise InputError(str(error)) from None
            values[f"item/{row.item or new_item_id() + str(position)}"] = item
    if deleted:
        values[f"item/{deleted}"] = None
    values |= implied_starts(visit.entries.desk(CLASS), values)
    shown = [f"item/{item}" for item in request.form.getlist("item") if item]
    shown += [key for key in request.form if key.startswith("start/")]
    changes = {(CLASS, key): value for key, value in values.items()}
    return visit.desk.save(visit.who, changes, visit.seen, watched=[(CLASS, key) for key in shown])
