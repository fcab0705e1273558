"""One screen for each student: their files and feedback, beside what staff decide."""

from __future__ import annotations

import contextlib
import json
import posixpath
import threading
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from io import BytesIO

import flask
from flask import Blueprint, abort, request, url_for
from werkzeug.wrappers import Response

from grader.core.errors import InputError
from grader.core.results import Student
from grader.core.text import printable
from grader.course.decisions.fixes import rivals_among
from grader.course.decisions.ledger import CLASS
from grader.course.store.history import current_documents, upload_name
from grader.course.store.records import Record
from grader.desk.fields import fields_of, is_prose, label, previews, snapshot_of, start_for, text_of
from grader.desk.files import (
    every_file,
    files_of,
    image_type,
    lines_of,
    opened,
    tab_names,
)
from grader.desk.guards import page_policy
from grader.desk.history import Line
from grader.desk.index import CREDITED_BY, row_of
from grader.desk.listings import failing_lines, html_lines, placed
from grader.desk.saving import Draft, SentForm
from grader.desk.visit import Visit, Walk, redirect_to
from grader.pages.page import entry_page, tasks_html
from grader.pages.rendering import assets
from grader.submission.reading import is_code

routes = Blueprint("student", __name__, url_prefix="/students/<key>")

_ACTIONS_SHOWN = 5


@routes.get("")
def screen(key: str) -> Response:
    visit = Visit()
    return _screen(visit, visit.record(key), Draft())


def _screen(
    visit: Visit,
    record: Record,
    draft: Draft,
    error: InputError | None = None,
    differences: Sequence[Line] = (),
) -> Response:
    student_id, walk, entries = record.student.id, Walk.requested(visit), visit.entries
    entry, standing = entries.of(record), entries.standing(record)
    files = files_of(record, visit.desk.folder.uploads)
    following = walk.next_to_do(student_id)
    if walk.question:
        visit.desk.claims.take(visit.who, walk.question, student_id)
    if following and any(file.kind == "pdf" for file in files):
        _draw_ahead(visit, following)
    wanted = {task.file for _, task in visit.desk.assignment.tasks} if visit.desk.assignment else ()
    mask = visit.mask(student_id)
    tabs = tab_names(files, mask.file_name)
    versions = {tabs[file.name]: file.version for file in files if file.kind in ("python", "text")}
    stored = fields_of(standing.desk, entries.rubric, visit.settings)
    fields = {key: mask.editable(text) if is_prose(key) else text for key, text in stored.items()}
    fields |= draft.fields
    on_lines = {key: value for key, value in standing.desk.items() if key.startswith("line/")}
    on_lines |= draft.lines
    actions = visit.desk.ledger.actions(_ACTIONS_SHOWN, student_id)
    return visit.page(
        "student.html",
        error,
        differences,
        record=record,
        row=row_of(record, entries),
        entry=entry,
        walk=walk,
        files=files,
        tabs=tabs,
        shown=replace(snapshot_of(record, entries), files=versions).encoded(),
        desk=standing.desk,
        fields=fields,
        filed={key: text_of(key, value, visit.settings) for key, value in standing.filed.items()},
        unconfirmed={each.name for each in standing.unconfirmed},
        unsaved=bool(draft.fields),
        previews=previews(fields, standing, entries),
        rubric=entries.rubric,
        starts={q: start_for(q, standing.desk, entries.desk(CLASS)) for q in visit.about.manual},
        of_class=entries.desk(CLASS),
        on_lines=on_lines,
        placement=placed(on_lines, files),
        uploads=record.history,
        upload_name=partial(upload_name, record),
        mask=mask,
        html_lines=partial(html_lines, mask=mask),
        lines_of=lines_of,
        label=label,
        dumps=json.dumps,
        failing_lines=partial(failing_lines, result=record.result),
        feedback=mask.page(tasks_html(replace(visit.about, reveal="hints"), entry.result)),
        chosen={file.origin for file in files if file.graded and file.name in wanted},
        rivals={} if walk.question else rivals_of(visit, record),
        uploader=entries.uploader(record),
        partners=sorted(visit.index.members(CREDITED_BY + student_id)),
        history=[visit.summary(action, student_id) for action in actions],
    )


def rivals_of(visit: Visit, record: Record) -> dict[str, set[str]]:
    """Each file that could be the work, with the files that choosing it would leave out."""
    paths, assignment = list(filter(is_code, record.files)), visit.desk.assignment
    if assignment and len(paths) > 1:
        with contextlib.suppress(InputError):
            read = visit.desk.folder.uploads.read
            return rivals_among({path: read(record.files[path]) for path in paths}, assignment)
    return {}


@routes.post("")
def save(key: str) -> Response:
    visit = Visit()
    record = visit.record(key)
    sent = SentForm(visit, record)
    try:
        action = sent.save()
    except InputError as error:
        # The next page counts as having seen every change so far, so it must show them all.
        visit = Visit()
        record = visit.record(key)
        sent = SentForm(visit, record)
        return _screen(visit, record, sent.draft(), error, sent.differences())
    visit.desk.sync()
    return redirect_to(_destination(visit, Walk.requested(visit), record.student.id), action)


def _destination(visit: Visit, walk: Walk, student_id: str) -> str:
    go = request.form.get("go", "")
    settled_all = "settle" in request.form and walk.flag and student_id not in walk.members
    target: str | None = student_id
    if go == "on" or settled_all:
        target = walk.next_to_do(student_id)
    elif go in ("next", "previous"):
        target = walk.neighbour(student_id, 1 if go == "next" else -1) or student_id
    if target is None or target not in visit.desk.index.rows:
        return url_for("lists.queue")
    return visit.link(target, "student.screen", **walk.arguments)


@routes.get("/page")
def page(key: str) -> Response:
    """The feedback page, as the student gets it."""
    visit = Visit()
    entry = visit.entries.of(visit.record(key))
    mask = visit.mask(entry.student.id)
    if visit.hidden:
        entry = replace(entry, student=Student(visit.name(entry.student.id)))
    policy = {"Content-Security-Policy": page_policy(assets("")["script_digest"])}
    return flask.Response(mask.page(entry_page(visit.about, entry)), headers=policy)


@routes.get("/files/<digest>")
def download(key: str, digest: str) -> Response:
    """Always an attachment, of a type that no browser opens."""
    visit = Visit()
    record = visit.record(key)
    path = every_file(record).get(digest) or abort(404)
    name = visit.mask(record.student.id).file_name(posixpath.basename(path))
    name = " ".join(printable(name).split())
    content = BytesIO(visit.desk.folder.uploads.read(digest))
    return flask.send_file(content, "application/octet-stream", True, name or "file")


@routes.get("/files/<digest>/<int:number>")
def picture(key: str, digest: str, number: int) -> Response:
    """A picture that was handed in, a page of a PDF, or a notebook's plot by its line."""
    visit = Visit()
    path = every_file(visit.record(key)).get(digest) or abort(404)
    content = visit.desk.folder.uploads.read(digest)
    if path.lower().endswith(".ipynb"):
        content = opened(path, path, digest, content).pictures.get(number) or abort(404)
    if kind := image_type(content):
        return flask.Response(content, mimetype=kind)
    if number >= len(visit.desk.pdfs.render(digest).pages):
        abort(404)
    return flask.Response(visit.desk.pdfs.picture(digest, number), mimetype="image/png")


def _draw_ahead(visit: Visit, student_id: str) -> None:
    """While this student is being read, the next one's PDF is drawn."""
    record = visit.desk.record(student_id)
    documents = current_documents(record) if record else []
    digests = [e.digest for e in documents if e.digest and e.path.lower().endswith(".pdf")]

    def draw() -> None:
        with contextlib.suppress(InputError, OSError):
            for digest in digests[:2]:
                visit.desk.pdfs.render(digest)

    threading.Thread(target=draw, daemon=True).start()
